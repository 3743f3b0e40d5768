/**
 * A switch for Dawn, the WebGPU of both Chromium and Node. With it Dawn clears workgroup memory with its
 * own short loop. SwiftShader takes three times as long to compile a kernel that leaves this to the driver.
 */
export const DAWN_FEATURES =
  'disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension';
