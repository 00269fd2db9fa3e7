# Reports power for each stretch named in the arguments, from <stretch>.saif.
open_checkpoint routed.dcp
foreach stretch $argv {
    # A net that this file does not match must not keep what the last one gave it.
    reset_switching_activity -all
    read_saif -strip_path testbench/dut -out_file $stretch-unmatched.txt $stretch.saif
    report_power -file $stretch-power.rpt
}
