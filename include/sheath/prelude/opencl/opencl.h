// Kernels that were written for VerCors include this for OpenCL C's built-ins, which are always declared here.
#pragma once
