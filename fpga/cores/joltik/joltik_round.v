// One whole round after its key addition, either way.
module joltik_round (
  input  wire        decrypt_i,
  input  wire [63:0] state_i,
  output wire [63:0] state_o
);
  wire [63:0] shifted, forward, backward, unshifted;

  joltik_shift_rows u_shift (.state_i(state_i), .state_o(shifted));
  joltik_shift_rows #(.INVERSE(1)) u_unshift (.state_i(backward), .state_o(unshifted));

  genvar c;
  generate
    for (c = 0; c < 4; c = c + 1) begin : g_column
      joltik_column u_column (
        .decrypt_i(decrypt_i), .forward_i(shifted[16*c +: 16]), .backward_i(state_i[16*c +: 16]),
        .forward_o(forward[16*c +: 16]), .backward_o(backward[16*c +: 16])
      );
    end
  endgenerate

  assign state_o = decrypt_i ? unshifted : forward;
endmodule
