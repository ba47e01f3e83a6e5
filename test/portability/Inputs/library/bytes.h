#define PRIu8 "hhu"
