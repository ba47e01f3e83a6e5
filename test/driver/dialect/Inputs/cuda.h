// Shares its name with the header of the driver API.
#pragma once
int projectDevice();
