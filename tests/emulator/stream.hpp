// How the stand-ins for NVIDIA's libraries put their work on a stream of the stand-in driver.
#pragma once

#include <functional>

void defer(void* stream, std::function<void()> work);
