// The runtime's calls whose arguments the driver API lays out alike, and which its face shares.
#pragma once

#include "tools/cuda/core/calls/devices.h"
#include "tools/cuda/core/calls/graph_instances.h"
#include "tools/cuda/core/calls/kernels.h"
#include "tools/cuda/core/calls/peers.h"
#include "tools/cuda/core/calls/pooled_memory.h"
#include "tools/cuda/core/calls/sharing.h"
#include "tools/cuda/libcudart/graph_edges.h"
#include "tools/cuda/libcudart/node_params.h"

namespace weft::cuda::libcudart {

/// `cudaGraphInstantiateParams`.
struct InstanceParams {
  enum class Result : int { Success, Error, InvalidStructure };

  std::uint64_t flags;
  Stream* upload_stream;
  Node* culprit;
  Result result;
};

/// `cudaGraphMemAttributeType`.
enum class FootprintAttribute : unsigned { Used, MostUsed, Reserved, MostReserved };

/// `cudaResourceViewDesc`, as far as CUDA 12 has it.
struct ResourceView {
  int format;
  Volume size;
  std::array<unsigned, 4> levels_and_layers;
};

extern "C" {

// Between processes
Status cudaIpcCloseMemHandle(void* memory);
Status cudaIpcGetEventHandle(IpcHandle* handle, Event* event);
Status cudaIpcGetMemHandle(IpcHandle* handle, void* memory);
Status cudaIpcOpenEventHandle(Event** event, IpcHandle handle);
Status cudaIpcOpenMemHandle(void** memory, IpcHandle handle, unsigned flags);

// Devices
Status cudaDeviceCanAccessPeer(int* can, int device, int peer);
Status cudaDeviceGetAttribute(int* value, Attribute attribute, int device);
Status cudaDeviceGetByPCIBusId(int* device, const char* text);
Status cudaDeviceGetPCIBusId(char* text, int room, int device);
Status cudaDeviceGetP2PAttribute(int* value, PeerAttribute attribute, int device, int peer);
Status cudaGetDeviceCount(int* count);
Status cudaDeviceSynchronize();
Status cudaDeviceGetLimit(std::size_t* value, Limit limit);
Status cudaDeviceSetLimit(Limit limit, std::size_t value);
Status cudaDeviceGetCacheConfig(CachePreference* preference);
Status cudaDeviceSetCacheConfig(CachePreference preference);
Status cudaDeviceGetSharedMemConfig(int* bank_size);
Status cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
Status cudaProfilerStart();
Status cudaProfilerStop();
Status cudaDeviceGetTexture1DLinearMaxWidth(std::size_t* width, const ChannelFormat* format,
                                            int device);

// Memory
Status cudaMalloc(void** memory, std::size_t size);
Status cudaMallocPitch(void** memory, std::size_t* pitch, std::size_t width, std::size_t height);
Status cudaMallocManaged(void** memory, std::size_t size, unsigned attachment);
Status cudaHostAlloc(void** memory, std::size_t size, unsigned flags);
Status cudaMallocHost(void** memory, std::size_t size);
Status cudaHostRegister(void* memory, std::size_t size, unsigned flags);
Status cudaHostUnregister(void* memory);
Status cudaFree(void* memory);
Status cudaFreeHost(void* memory);
Status cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags);
Status cudaHostGetFlags(unsigned* flags, void* memory);
Status cudaMemGetInfo(std::size_t* free, std::size_t* total);
Status cudaMemRangeGetAttribute(void* answer, std::size_t answer_size, unsigned attribute,
                                const void* memory, std::size_t size);
Status cudaMemRangeGetAttributes(void** answers, const std::size_t* answer_sizes,
                                 const unsigned* attributes, std::size_t count, const void* memory,
                                 std::size_t size);
Status cudaStreamAttachMemAsync(Stream* stream, void* memory, std::size_t size, unsigned flags);
Status cudaMallocAsync(void** memory, std::size_t size, Stream* stream);
Status cudaMallocFromPoolAsync(void** memory, std::size_t size, Pool* pool, Stream* stream);
Status cudaFreeAsync(void* memory, Stream* stream);
Status cudaMemPoolCreate(Pool** pool, const PoolProperties* properties);
Status cudaMemPoolDestroy(Pool* pool);
Status cudaDeviceGetDefaultMemPool(Pool** pool, int device);
Status cudaDeviceGetMemPool(Pool** pool, int device);
Status cudaDeviceSetMemPool(int device, Pool* pool);
Status cudaMemGetDefaultMemPool(Pool** pool, const MemoryLocation* location,
                                PoolProperties::Type type);
Status cudaMemGetMemPool(Pool** pool, const MemoryLocation* location, PoolProperties::Type type);
Status cudaMemSetMemPool(const MemoryLocation* location, PoolProperties::Type type, Pool* pool);
Status cudaMemPoolGetAttribute(Pool* pool, PoolAttribute attribute, void* value);
Status cudaMemPoolSetAttribute(Pool* pool, PoolAttribute attribute, const void* value);
Status cudaMemPoolTrimTo(Pool* pool, std::size_t kept);
Status cudaMemPoolSetAccess(Pool* pool, const PoolAccess* changes, std::size_t count);
Status cudaMemPoolGetAccess(PoolAccess::Rights* rights, Pool* pool, const MemoryLocation* user);

// Arrays and textures
Status cudaMalloc3DArray(Array** array, const ChannelFormat* format, Volume size, unsigned flags);
Status cudaMallocMipmappedArray(Mipmap** mipmap, const ChannelFormat* format, Volume size,
                                unsigned levels, unsigned flags);
Status cudaFreeArray(Array* array);
Status cudaFreeMipmappedArray(Mipmap* mipmap);
Status cudaGetMipmappedArrayLevel(Array** array, const Mipmap* mipmap, unsigned level);
Status cudaCreateTextureObject(std::uint64_t* object, const TextureResource* resource,
                               const TextureDescription* description, const ResourceView* view);
Status cudaCreateSurfaceObject(std::uint64_t* object, const TextureResource* resource);
Status cudaDestroyTextureObject(std::uint64_t object);

// Streams and events
Status cudaStreamCreateWithFlags(Stream** stream, unsigned flags);
Status cudaStreamCreateWithPriority(Stream** stream, unsigned flags, int priority);
Status cudaStreamDestroy(Stream* stream);
Status cudaStreamGetFlags(Stream* stream, unsigned* flags);
Status cudaStreamGetPriority(Stream* stream, int* priority);
Status cudaStreamGetId(Stream* stream, std::uint64_t* id);
Status cudaStreamGetDevice(Stream* stream, int* device);
Status cudaStreamGetAttribute(Stream* stream, LaunchAttribute::Id id,
                              LaunchAttribute::Value* value);
Status cudaStreamSetAttribute(Stream* stream, LaunchAttribute::Id id,
                              const LaunchAttribute::Value* value);
Status cudaStreamCopyAttributes(Stream* to, Stream* from);
Status cudaStreamSynchronize(Stream* stream);
Status cudaStreamQuery(Stream* stream);
Status cudaStreamWaitEvent(Stream* stream, Event* event, unsigned flags);
Status cudaLaunchHostFunc(Stream* stream, void (*function)(void*), void* argument);
Status cudaStreamAddCallback(Stream* stream, void (*function)(Stream*, Status, void*),
                             void* argument, unsigned flags);
Status cudaEventCreateWithFlags(Event** event, unsigned flags);
Status cudaEventDestroy(Event* event);
Status cudaEventRecord(Event* event, Stream* stream);
Status cudaEventRecordWithFlags(Event* event, Stream* stream, unsigned flags);
Status cudaEventSynchronize(Event* event);
Status cudaEventQuery(Event* event);
Status cudaEventElapsedTime(float* milliseconds, Event* from, Event* to);
Status cudaStreamBeginCapture(Stream* stream, CaptureMode mode);
Status cudaStreamBeginCaptureToGraph(Stream* stream, Graph* graph, Node* const* after,
                                     const EdgeData* edges, std::size_t count, CaptureMode mode);
Status cudaStreamEndCapture(Stream* stream, Graph** graph);
Status cudaStreamIsCapturing(Stream* stream, CaptureStatus* status);
Status cudaThreadExchangeStreamCaptureMode(CaptureMode* mode);

// Kernels and libraries
Status cudaFuncSetAttribute(const void* kernel, FunctionAttribute attribute, int value);
Status cudaKernelSetAttributeForDevice(const void* kernel, FunctionAttribute attribute, int value,
                                       int device);
Status cudaFuncSetCacheConfig(const void* kernel, CachePreference preference);
Status cudaFuncGetName(const char** name, const void* kernel);
Status cudaFuncGetParamInfo(const void* kernel, std::size_t index, std::size_t* offset,
                            std::size_t* size);
Status cudaOccupancyMaxActiveBlocksPerMultiprocessor(unsigned* blocks, const void* kernel,
                                                     int threads, std::size_t dynamic_shared);
Status cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(unsigned* blocks, const void* kernel,
                                                              int threads,
                                                              std::size_t dynamic_shared,
                                                              unsigned flags);
Status cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* bytes, const void* kernel,
                                                 unsigned blocks, int threads);
Status cudaLibraryLoadData(Module** library, const void* image, const unsigned* options,
                           void** values, unsigned option_count);
Status cudaLibraryLoadFromFile(Module** library, const char* file, const unsigned* options,
                               void** values, unsigned option_count);
Status cudaLibraryUnload(Module* library);
Status cudaLibraryGetKernel(const void** kernel, Module* library, const char* name);
Status cudaLibraryGetKernelCount(unsigned* count, Module* library);
Status cudaLibraryEnumerateKernels(const void** kernels, unsigned room, Module* library);
Status cudaLibraryGetGlobal(void** start, std::size_t* size, Module* library, const char* name);
Status cudaLibraryGetManaged(void** start, std::size_t* size, Module* library, const char* name);

// Graphs
Status cudaGraphCreate(Graph** graph, unsigned flags);
Status cudaGraphClone(Graph** clone, Graph* original);
Status cudaGraphDestroy(Graph* graph);
Status cudaGraphDestroyNode(Node* node);
Status cudaGraphNodeFindInClone(Node** twin, Node* original, Graph* clone);
Status cudaGraphNodeGetType(Node* node, NodeType* type);
Status cudaGraphDebugDotPrint(Graph* graph, const char* path, unsigned detail);
Status cudaGraphGetNodes(Graph* graph, Node** nodes, std::size_t* count);
Status cudaGraphGetRootNodes(Graph* graph, Node** nodes, std::size_t* count);
Status cudaDeviceGetGraphMemAttribute(int device, FootprintAttribute attribute,
                                      std::uint64_t* value);
Status cudaDeviceSetGraphMemAttribute(int device, FootprintAttribute attribute,
                                      const std::uint64_t* value);
Status cudaDeviceGraphMemTrim(int device);
Status cudaUserObjectCreate(UserObject** object, void* argument, void (*destroy)(void*),
                            unsigned count, unsigned flags);
Status cudaUserObjectRetain(UserObject* object, unsigned count);
Status cudaUserObjectRelease(UserObject* object, unsigned count);
Status cudaGraphRetainUserObject(Graph* graph, UserObject* object, unsigned count, unsigned moves);
Status cudaGraphReleaseUserObject(Graph* graph, UserObject* object, unsigned count);
Status cudaGraphAddKernelNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                              const KernelParams* params);
Status cudaGraphAddHostNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                            const work::Host* params);
Status cudaGraphAddChildGraphNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                                  Graph* child);
Status cudaGraphAddEventWaitNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                                 Event* event);
Status cudaGraphAddEventRecordNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                                   Event* event);
Status cudaGraphAddEmptyNode(Node** node, Graph* graph, Node* const* after, std::size_t count);
Status cudaGraphAddMemAllocNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                                AllocationParams* params);
Status cudaGraphAddMemFreeNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                               void* memory);
Status cudaGraphKernelNodeSetParams(Node* node, const KernelParams* params);
Status cudaGraphMemsetNodeSetParams(Node* node, const work::Set* params);
Status cudaGraphHostNodeSetParams(Node* node, const work::Host* params);
Status cudaGraphEventWaitNodeSetEvent(Node* node, Event* event);
Status cudaGraphEventRecordNodeSetEvent(Node* node, Event* event);
Status cudaGraphKernelNodeGetParams(Node* node, KernelParams* params);
Status cudaGraphMemsetNodeGetParams(Node* node, work::Set* params);
Status cudaGraphHostNodeGetParams(Node* node, work::Host* params);
Status cudaGraphChildGraphNodeGetGraph(Node* node, Graph** graph);
Status cudaGraphEventWaitNodeGetEvent(Node* node, const Event** event);
Status cudaGraphEventRecordNodeGetEvent(Node* node, const Event** event);
Status cudaGraphMemAllocNodeGetParams(Node* node, AllocationParams* params);
Status cudaGraphMemFreeNodeGetParams(Node* node, void** memory);
Status cudaGraphKernelNodeGetAttribute(Node* node, LaunchAttribute::Id id,
                                       LaunchAttribute::Value* value);
Status cudaGraphKernelNodeSetAttribute(Node* node, LaunchAttribute::Id id,
                                       const LaunchAttribute::Value* value);
Status cudaGraphKernelNodeCopyAttributes(Node* to, Node* from);
Status cudaGraphInstantiateWithFlags(Instance** instance, Graph* graph, std::uint64_t flags);
Status cudaGraphInstantiateWithParams(Instance** instance, Graph* graph, InstanceParams* params);
Status cudaGraphExecDestroy(Instance* instance);
Status cudaGraphExecGetFlags(Instance* instance, std::uint64_t* flags);
Status cudaGraphUpload(Instance* instance, Stream* stream);
Status cudaGraphLaunch(Instance* instance, Stream* stream);
Status cudaGraphExecUpdate(Instance* instance, Graph* graph, UpdateResult* result);
Status cudaGraphExecKernelNodeSetParams(Instance* instance, Node* node, const KernelParams* params);
Status cudaGraphExecHostNodeSetParams(Instance* instance, Node* node, const work::Host* params);
Status cudaGraphExecChildGraphNodeSetParams(Instance* instance, Node* node, Graph* child);
Status cudaGraphExecEventWaitNodeSetEvent(Instance* instance, Node* node, Event* event);
Status cudaGraphExecEventRecordNodeSetEvent(Instance* instance, Node* node, Event* event);
Status cudaGraphNodeSetEnabled(Instance* instance, Node* node, unsigned is_enabled);
Status cudaGraphNodeGetEnabled(Instance* instance, Node* node, unsigned* is_enabled);

}  // extern "C"

}  // namespace weft::cuda::libcudart
