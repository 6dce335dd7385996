// run-kernel BINARY DATA THREADS BLOCK: runs the SPIR-V kernel `k` on the buffer in the file DATA,
// and writes the buffer back. It is a program of its own because PoCL brings another LLVM.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

namespace {

std::string contents_of(const char* path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

/// Only a CPU will do: a test must not depend on, or disturb, a machine's GPU.
cl_device_id find_cpu() {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  clGetPlatformIDs(std::size(platforms), platforms, &count);
  cl_device_id device = nullptr;
  for (cl_uint i = 0; device == nullptr && i < count && i < std::size(platforms); ++i)
    clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, nullptr);
  return device;
}

int failure(const char* step, cl_int status) {
  std::cerr << "cannot " << step << ": OpenCL error " << status << '\n';
  return 1;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 5) return 2;
  const std::string binary = contents_of(arguments[1]);
  std::string data = contents_of(arguments[2]);
  const std::size_t threads = std::stoul(arguments[3]);
  const std::size_t block = std::stoul(arguments[4]);

  cl_int status = CL_SUCCESS;
  cl_device_id device = find_cpu();
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  if (status != CL_SUCCESS) return failure("find a CPU device", status);
  cl_program program = clCreateProgramWithIL(context, binary.data(), binary.size(), &status);
  if (status != CL_SUCCESS) return failure("read the SPIR-V", status);
  status = clBuildProgram(program, 1, &device, "", nullptr, nullptr);
  if (status != CL_SUCCESS) {
    std::string log(1 << 16, '\0');
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
    std::cerr << log.substr(0, log.find('\0'));
    return failure("build the program", status);
  }

  cl_kernel kernel = clCreateKernel(program, "k", &status);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, data.size(), data.data(), &status);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, &status);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&buffer));
  status = clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &threads, &block, 0, nullptr, nullptr);
  if (status != CL_SUCCESS) return failure("launch the kernel", status);
  status =
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, data.size(), data.data(), 0, nullptr, nullptr);
  if (status != CL_SUCCESS) return failure("read the result", status);
  std::ofstream(arguments[2], std::ios::binary) << data;
}
