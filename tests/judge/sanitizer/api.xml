<?xml version="1.0" encoding="utf-8"?>
<ComputeSanitizerOutput>
  <record>
    <kind>Api</kind>
    <what>
      <text>Program hit cudaErrorInvalidValue (error 1) due to &quot;invalid argument&quot; on CUDA API call to cudaFree.</text>
      <api>cudaFree</api>
      <error>cudaErrorInvalidValue</error>
      <message>invalid argument</message>
      <result>1</result>
    </what>
  </record>
</ComputeSanitizerOutput>
