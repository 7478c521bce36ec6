<?xml version="1.0" encoding="utf-8"?>
<ComputeSanitizerOutput>
  <record>
    <kind>Precise</kind>
    <level>Error</level>
    <who>
      <threadIdx>
        <x>63</x>
        <y>0</y>
        <z>0</z>
      </threadIdx>
      <blockIdx>
        <x>0</x>
        <y>0</y>
        <z>0</z>
      </blockIdx>
    </who>
    <what>
      <text>Invalid __global__ write of size 4 bytes is out of bounds</text>
      <space>__global__</space>
      <size>4</size>
      <direction>write</direction>
      <error>out of bounds</error>
      <address>0x7fb116800100</address>
    </what>
    <where>
      <func>overrun</func>
      <path>/tmp/recording/faults.cu</path>
      <line>13</line>
      <pc>0x1b0</pc>
    </where>
  </record>
  <record>
    <kind>Api</kind>
    <what>
      <text>Program hit cudaErrorLaunchFailure (error 719) due to &quot;unspecified launch failure&quot; on CUDA API call to cudaDeviceSynchronize.</text>
      <api>cudaDeviceSynchronize</api>
      <error>cudaErrorLaunchFailure</error>
      <message>unspecified launch failure</message>
      <result>719</result>
    </what>
  </record>
</ComputeSanitizerOutput>
