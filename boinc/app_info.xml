<app_info>
  <!-- For copying by hand; "mbtool install" writes this file for you.
       AMD: type ATI, plan class opencl_ati5_SoG_nocal. Intel: type intel_gpu, plan class opencl_intel_gpu_sah.
       BOINC drops every queued task whose version number and plan class have no app_version here. -->
  <app>
    <name>setiathome_v8</name>
  </app>
  <file_info>
    <name>multibeam</name>
    <executable/>
  </file_info>
  <app_version>
    <app_name>setiathome_v8</app_name>
    <version_num>800</version_num>
    <plan_class>opencl_nvidia_SoG</plan_class>
    <api_version>7.20.5</api_version>
    <avg_ncpus>0.1</avg_ncpus>
    <coproc>
      <type>NVIDIA</type>
      <count>0.5</count>
    </coproc>
    <file_ref>
      <file_name>multibeam</file_name>
      <main_program/>
    </file_ref>
  </app_version>
  <!-- Remove this one to take no CPU tasks. -->
  <app_version>
    <app_name>setiathome_v8</app_name>
    <version_num>800</version_num>
    <api_version>7.20.5</api_version>
    <avg_ncpus>1</avg_ncpus>
    <file_ref>
      <file_name>multibeam</file_name>
      <main_program/>
    </file_ref>
  </app_version>
</app_info>
