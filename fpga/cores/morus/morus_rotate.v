// The rotation by whole words that round round_i (0 to 4) gives to its fourth register.
module morus_rotate (
  input  wire [2:0]   round_i,
  input  wire [127:0] x3_i,
  output reg  [127:0] x3_o
);
  always @* begin
    case (round_i)
      3'd1, 3'd3: x3_o = {x3_i[63:0], x3_i[127:64]};
      3'd2:       x3_o = {x3_i[31:0], x3_i[127:32]};
      default:    x3_o = {x3_i[95:0], x3_i[127:96]};
    endcase
  end
endmodule
