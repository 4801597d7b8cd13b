// The objects of a program that uses OpenCL by itself.
#pragma once

#include "sycl/check.hpp"

#include <sycl/backend/opencl.hpp>

#include <fstream>

struct plain_opencl {
  explicit plain_opencl(cl_command_queue_properties properties = 0) {
    EXPECT(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS);
    EXPECT(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS);
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    const cl_queue_properties all[] = {CL_QUEUE_PROPERTIES, properties, 0};
    queue = clCreateCommandQueueWithProperties(context, device, all, nullptr);
  }

  cl_program built(cl_program program) const {
    char log[4096] = {};
    if (clBuildProgram(program, 1, &device, "-cl-std=CL3.0", nullptr, nullptr) != CL_SUCCESS)
      clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, nullptr);
    std::fputs(log, stderr);
    return program;
  }
  cl_program from_source(const char *text) const {
    return built(clCreateProgramWithSource(context, 1, &text, nullptr, nullptr));
  }
  cl_program from_spirv(const char *path) const {
    std::ifstream file(path, std::ios::binary);
    const std::string code(std::istreambuf_iterator<char>(file), {});
    return built(clCreateProgramWithIL(context, code.data(), code.size(), nullptr));
  }

  cl_platform_id platform{};
  cl_device_id device{};
  cl_context context;
  cl_command_queue queue;
};
