// Sequences a serialized kernel in passes over the four columns: one that loads if LOADS is 1,
// one for each round, and one that adds the closing subtweakey.
module joltik_passes #(
  parameter integer ROUNDS = 24,
  parameter [0:0]   LOADS  = 1'b0
) (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        start_i,
  input  wire        decrypt_i,
  output reg         done_o,

  output reg         busy_o,
  output reg  [1:0]  column_o,
  output wire        pass_ends_o,
  output reg         loading_o,
  output reg         closing_o,
  output wire [63:0] constant_o
);
  reg  [5:0] constant_q;
  wire [5:0] next_constant, first_constant;
  wire       last_round;

  joltik_constant #(.ROUNDS(ROUNDS)) u_constant (
    .decrypt_i(decrypt_i), .constant_i(constant_q), .matrix_o(constant_o),
    .next_o(next_constant), .first_o(first_constant), .ends_o(last_round)
  );

  wire finishing = pass_ends_o && closing_o;

  always @(posedge clk_i) begin
    busy_o <= !rst_i && (start_i || (busy_o && !finishing));
    done_o <= !rst_i && finishing;

    if (rst_i) column_o <= 2'd0;
    else if (busy_o) column_o <= column_o + 2'd1;

    if (start_i) begin
      loading_o  <= LOADS;
      closing_o  <= 1'b0;
      constant_q <= first_constant;
    end else if (pass_ends_o) begin
      loading_o <= 1'b0;
      if (!loading_o) {closing_o, constant_q} <= {last_round, next_constant};
    end
  end

  assign pass_ends_o = column_o == 2'd3;
endmodule
