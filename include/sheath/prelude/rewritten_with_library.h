#pragma once
#pragma clang system_header

#include "rewritten.h"

#include "library.h"
