# Load a bitstream through the Hardware Manager.
# The inputs come from the environment, so that they are never parsed as Tcl:
# RIG_BITSTREAM, RIG_PART, and RIG_USB_SERIAL (empty if there is only one cable).

proc choose_cable {serial} {
    if {[catch {get_hw_targets} cables]} { set cables {} }
    set found {}
    foreach cable $cables {
        # Digilent's cables end in the serial number and the channel's letter.
        set name [lindex [split $cable /] end]
        if {$serial eq "" || $name in [list $serial ${serial}A ${serial}B]} {
            lappend found $cable
        }
    }
    if {[llength $found] != 1} {
        error "[llength $found] cables match, among {$cables}: name one by its USB serial number"
    }
    return [lindex $found 0]
}

proc open_cable {} {
    # The first tries can fail while the server is still starting.
    for {set try 1} {[catch {open_hw_target} message]} {incr try} {
        if {$try == 3} { error $message }
        catch {close_hw_target}
        after 1000
    }
}

proc choose_device {part} {
    set found {}
    set parts {}
    foreach device [get_hw_devices] {
        # PART lacks the package and the speed grade.
        set name [get_property PART $device]
        lappend parts $name
        if {$name ne "" && [string equal -nocase -length [string length $name] $name $part]} {
            lappend found $device
        }
    }
    if {[llength $found] != 1} {
        error "the JTAG chain holds {$parts}, not exactly one $part"
    }
    return [lindex $found 0]
}

proc load_bitstream {bitstream part serial} {
    # It was renamed in 2019.2.
    if {[catch {open_hw_manager}]} { open_hw }
    connect_hw_server -url localhost:3121
    current_hw_target [choose_cable $serial]
    open_cable
    set device [choose_device $part]
    current_hw_device $device
    set_property PROGRAM.FILE $bitstream $device
    program_hw_devices $device
    refresh_hw_device -update_hw_probes false $device
    if {[get_property REGISTER.IR.BIT5_DONE $device] ne "1"} {
        error "DONE stayed low, so the FPGA did not take the bitstream"
    }
}

# Windows drops an empty variable.
set serial ""
if {[info exists ::env(RIG_USB_SERIAL)]} { set serial $::env(RIG_USB_SERIAL) }

set failed [catch {load_bitstream $::env(RIG_BITSTREAM) $::env(RIG_PART) $serial} message]
catch {close_hw_target}
catch {disconnect_hw_server}
if {$failed} {
    puts "RIG-FAILED: [string map {\n { }} $message]"
    exit 1
}
puts "RIG-PROGRAMMED"
exit 0
