<app_config>
  <!-- Tasks on each GPU: a gpu_usage of 1 for one, 0.5 for two, 0.33 for three, 0.25 for four. -->
  <app>
    <name>setiathome_v8</name>
    <gpu_versions>
      <gpu_usage>0.5</gpu_usage>
      <cpu_usage>0.1</cpu_usage>
    </gpu_versions>
  </app>
</app_config>
