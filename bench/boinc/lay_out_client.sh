#!/usr/bin/env bash
# Lays out a BOINC data directory for a client that stays offline, with one queued task for each workunit.
# Task N is named wuN_0, and its result is projects/127.0.0.1_sah/outN. An empty plan class makes CPU tasks.
# Start the client only in a network namespace that has nothing but loopback.
set -euo pipefail
(($# >= 3)) || { echo "usage: $0 FOLDER PLAN_CLASS WORKUNIT..." >&2 && exit 2; }
folder=$1 plan_class=$2
shift 2
url=http://127.0.0.1/sah/
project=$folder/projects/127.0.0.1_sah
mkdir -p "$project"

printf offline >"$folder/gui_rpc_auth.cfg"
cat >"$folder/cc_config.xml" <<END
<cc_config><options><no_info_fetch>1</no_info_fetch><dont_contact_ref_site>1</dont_contact_ref_site>
<skip_cpu_benchmarks>1</skip_cpu_benchmarks><allow_multiple_clients>1</allow_multiple_clients>
<use_all_gpus>1</use_all_gpus>
</options></cc_config>
END
cat >"$folder/global_prefs_override.xml" <<END
<global_preferences><disk_interval>3</disk_interval>
</global_preferences>
END
cat >"$folder/account_127.0.0.1_sah.xml" <<END
<account>
<master_url>$url</master_url>
<authenticator>not-a-real-account-key</authenticator>
</account>
END

{
  echo "<client_state><project><master_url>$url</master_url><dont_request_more_work/></project>"
  number=0
  for workunit in "$@"; do
    number=$((number + 1))
    cp "$workunit" "$project/wu$number"
    cat <<END
<file><name>wu$number</name><nbytes>$(wc -c <"$workunit")</nbytes><status>1</status></file>
<file><name>out$number</name><max_nbytes>65536</max_nbytes><upload_url>http://127.0.0.1/up</upload_url></file>
<workunit><name>wu$number</name><app_name>setiathome_v8</app_name><version_num>800</version_num>
<rsc_fpops_est>1e11</rsc_fpops_est><rsc_fpops_bound>1e14</rsc_fpops_bound>
<rsc_memory_bound>1e8</rsc_memory_bound><rsc_disk_bound>1e8</rsc_disk_bound>
<file_ref><file_name>wu$number</file_name><open_name>work_unit.sah</open_name></file_ref></workunit>
<result><name>wu${number}_0</name><wu_name>wu$number</wu_name><platform>$(uname -m | sed 's/x86_64/&-pc/; s/aarch64/&-unknown/')-linux-gnu</platform>
<version_num>800</version_num><plan_class>$plan_class</plan_class><state>2</state>
<report_deadline>4000000000</report_deadline>
<file_ref><file_name>out$number</file_name><open_name>result.sah</open_name></file_ref></result>
END
  done
  echo "<user_run_request>1</user_run_request><user_gpu_request>1</user_gpu_request>"
  echo "<user_network_request>3</user_network_request></client_state>"
} >"$folder/client_state.xml"
