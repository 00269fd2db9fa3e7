// What every toy computes: Feistel rounds between XORs of the key and the tweak. It is not secure.
module toy_mix #(
  parameter integer BITS   = 64,
  parameter integer ROUNDS = 6   // at most 8
) (
  input  wire            decrypt_i,
  input  wire [BITS-1:0] key_i,
  input  wire [BITS-1:0] tweak_i,
  input  wire [BITS-1:0] data_i,
  output reg  [BITS-1:0] data_o
);
  localparam integer HALF = BITS / 2;

  function [HALF-1:0] rotated(input [HALF-1:0] value, input integer by);
    rotated = (value << by) | (value >> (HALF - by));
  endfunction

  reg [HALF-1:0] left, right, mixed;
  integer        i;

  always @* begin
    {left, right} = data_i ^ key_i ^ (decrypt_i ? {BITS{1'b0}} : tweak_i);
    mixed         = {HALF{1'b0}};
    if (decrypt_i) {left, right} = {right, left};
    for (i = 0; i < ROUNDS; i = i + 1) begin
      mixed         = (rotated(left, 1) & rotated(left, 5)) ^ rotated(left, 2);
      mixed[2:0]    = mixed[2:0] ^ (decrypt_i ? ROUNDS[2:0] - 3'd1 - i[2:0] : i[2:0]);
      {left, right} = {right ^ mixed, left};
    end
    data_o = key_i ^ (decrypt_i ? {right, left} ^ tweak_i : {left, right});
  end
endmodule
