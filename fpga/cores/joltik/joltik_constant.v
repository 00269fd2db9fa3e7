// The round constants: a six-bit register that runs either way, and so also counts the rounds.
module joltik_constant #(
  parameter integer ROUNDS = 24  // or 32
) (
  input  wire        decrypt_i,
  input  wire [5:0]  constant_i,
  output wire [63:0] matrix_o,   // what constant_i adds to a subtweakey
  output wire [5:0]  next_o,
  output wire [5:0]  first_o,
  output wire        ends_o      // next_o belongs to the closing subtweakey
);
  localparam [5:0] OPENING = 6'h01;
  localparam [5:0] CLOSING = ROUNDS == 24 ? 6'h21 : 6'h31;

  assign matrix_o = {16'h0123, {2{1'b0, constant_i[5:3], 1'b0, constant_i[2:0]}}, 32'd0};
  assign next_o   = decrypt_i ? {constant_i[0] ~^ constant_i[5], constant_i[5:1]}
                              : {constant_i[4:0], constant_i[5] ~^ constant_i[4]};
  assign first_o  = decrypt_i ? CLOSING : OPENING;
  assign ends_o   = next_o == (decrypt_i ? OPENING : CLOSING);
endmodule
