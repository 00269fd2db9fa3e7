// One byte of the reflected CRC-32 of IEEE 802.3.
module rig_crc32 (
  input  wire [31:0] crc_i,
  input  wire [7:0]  data_i,
  output reg  [31:0] crc_o
);
  integer i;

  always @* begin
    crc_o = crc_i ^ {24'd0, data_i};
    for (i = 0; i < 8; i = i + 1) crc_o = (crc_o >> 1) ^ ({32{crc_o[0]}} & 32'hedb88320);
  end
endmodule
