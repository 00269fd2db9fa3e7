// A 64-bit word in distributed RAM: a memory for each row, so that any one nibble of every row is
// read, and any one written, in a cycle. One bank is read while the other fills. Row 0 is on top.
module joltik_ram (
  input  wire        clk_i,
  input  wire        bank_i,
  input  wire [7:0]  read_columns_i,
  output wire [15:0] nibbles_o,
  input  wire        write_i,
  input  wire [7:0]  write_columns_i,
  input  wire [15:0] nibbles_i
);
  genvar r;
  generate
    for (r = 0; r < 4; r = r + 1) begin : g_row
      (* ram_style = "distributed" *) reg [3:0] row_q [0:7];

      always @(posedge clk_i) begin
        if (write_i) row_q[{!bank_i, write_columns_i[2*r +: 2]}] <= nibbles_i[4*r +: 4];
      end

      assign nibbles_o[4*r +: 4] = row_q[{bank_i, read_columns_i[2*r +: 2]}];
    end
  endgenerate
endmodule
