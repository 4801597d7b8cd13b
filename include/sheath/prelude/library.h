// The parts of the C++ library that take longest to parse. An analysis of a file that uses one gets them precompiled.
#pragma once

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <memory>
#include <random>
#include <sstream>
#include <vector>
