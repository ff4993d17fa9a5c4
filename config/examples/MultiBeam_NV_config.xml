<!-- Switches for single cards, by BOINC's numbers. They win over mb_cmdline.txt.
     Name the file MultiBeam_ATi_config.xml for AMD cards, and MultiBeam_iGPU_config.xml for Intel's. -->
<device0>
  <low_perf/>
  <sbs>128</sbs>
</device0>
<device1>
  <tt>60</tt>
</device1>
