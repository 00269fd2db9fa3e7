// A ninth of a round. Steps 0 to 3 take 16 bit positions each through the S-boxes, and steps 8
// to 12 one word each through the linear layer. Only the 16-bit parts marked in write_o may be
// stored.
module ascon_round_step (
  input  wire [3:0]   round_i,
  input  wire [3:0]   step_i,
  input  wire [319:0] state_i,
  output wire [319:0] state_o,
  output wire [19:0]  write_o
);
  wire        linear = step_i[3];
  wire [1:0]  part   = step_i[1:0];
  wire [79:0] parts, substituted;
  wire [63:0] diffused;

  ascon_sbox #(.WIDTH(16)) u_sbox (
    .constant_i(part == 2'd0 ? {~round_i, round_i} : 8'd0), .words_i(parts), .words_o(substituted)
  );
  ascon_diffusion u_diffusion (.index_i(step_i[2:0]), .state_i(state_i), .word_o(diffused));

  genvar w;
  generate
    for (w = 0; w < 5; w = w + 1) begin : g_word
      localparam integer INDEX = 4 - w;
      wire [63:0] word = state_i[64*w +: 64];

      assign parts[16*w +: 16]   = word[16*part +: 16];
      assign state_o[64*w +: 64] = linear ? diffused : {4{substituted[16*w +: 16]}};
      assign write_o[4*w +: 4]   = linear ? {4{step_i[2:0] == INDEX[2:0]}} : 4'b0001 << part;
    end
  endgenerate
endmodule
