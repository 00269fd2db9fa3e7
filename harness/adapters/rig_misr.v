// A multiple-input signature register, or with data_i tied low a pattern generator.
// A step multiplies by x modulo x^WIDTH + TAPS, which is invertible: one wrong word always shows.
module rig_misr #(
  parameter integer WIDTH = 32
) (
  input  wire             clk_i,
  input  wire             load_i,
  input  wire [WIDTH-1:0] seed_i,
  input  wire             step_i,
  input  wire [WIDTH-1:0] data_i,
  output reg  [WIDTH-1:0] value_o
);
  // CRC-32's taps, cut to 16 bits, would repeat a pattern after 1,365 steps.
  localparam [WIDTH+31:0] TAPS = {{WIDTH{1'b0}}, WIDTH == 16 ? 32'h100b : 32'h04c11db7};

  wire [WIDTH-1:0] feedback = {WIDTH{value_o[WIDTH-1]}} & TAPS[WIDTH-1:0];

  always @(posedge clk_i) begin
    if (load_i) value_o <= seed_i;
    else if (step_i) value_o <= (value_o << 1) ^ feedback ^ data_i;
  end
endmodule
