<device0>
  <sbs>256</sbs>
  <no_caching>
  <oclfft_plan><size>512</size><oclfft_tune_gr>256</oclfft_tune_gr></oclfft_plan>
</device0>
