"""Measurements, their conditions, their results and their raw data."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "measurements",
        sa.Column("id", ID, nullable=False),
        sa.Column("uuid", sa.Uuid(), nullable=False),
        sa.Column("core", sa.Text(), nullable=False),
        sa.Column("manifest", sa.Text(), nullable=True),
        sa.Column("nets_matched", sa.Double(), nullable=True),
        sa.Column("algorithm", sa.Text(), nullable=False),
        sa.Column("provenance", sa.Text(), nullable=False),
        sa.Column("bench", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("recorder_host", sa.Text(), nullable=True),
        sa.Column("recorder_lock", sa.Text(), nullable=True),
        sa.CheckConstraint(
            "provenance IN ('measured', 'simulated', 'estimated', 'imported')",
            name=op.f("ck_measurements_provenance"),
        ),
        sa.PrimaryKeyConstraint("id", name="pk_measurements"),
        sa.UniqueConstraint("uuid", name="uq_measurements_uuid"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_measurements_algorithm", "measurements", ["algorithm"])
    op.create_index("ix_measurements_bench", "measurements", ["bench"])
    op.create_index("ix_measurements_core", "measurements", ["core"])
    op.create_index("ix_measurements_provenance", "measurements", ["provenance"])
    op.create_index("ix_measurements_started_at", "measurements", ["started_at"])
    op.create_index("ix_measurements_status", "measurements", ["status"])
    op.create_table(
        "builds",
        sa.Column("measurement_id", ID, nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("device", sa.Text(), nullable=False),
        sa.Column("fmax_hz", sa.Double(), nullable=False),
        sa.Column("sources", sa.JSON(), nullable=False),
        sa.Column("tools", sa.JSON(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["measurement_id"], ["measurements.id"], name="fk_builds_measurement_id"
        ),
        sa.PrimaryKeyConstraint("measurement_id", name="pk_builds"),
    )
    op.create_index("ix_builds_digest", "builds", ["digest"])
    op.create_table(
        "instruments",
        sa.Column("measurement_id", ID, nullable=False),
        sa.Column("meter", sa.Text(), nullable=False),
        sa.Column("rail", sa.Text(), nullable=False),
        sa.Column("nominal_v", sa.Double(), nullable=False),
        sa.Column("sample_period_s", sa.Double(), nullable=False),
        sa.Column("integration_s", sa.Double(), nullable=False),
        sa.Column("settling_s", sa.Double(), nullable=False),
        sa.Column("current_step_a", sa.Double(), nullable=False),
        sa.Column("gain_tolerance", sa.Double(), nullable=False),
        sa.Column("shunt_tolerance", sa.Double(), nullable=False),
        sa.Column("self_heating", sa.Double(), nullable=False),
        sa.Column("voltage_step_v", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["measurement_id"], ["measurements.id"], name="fk_instruments_measurement_id"
        ),
        sa.PrimaryKeyConstraint("measurement_id", name="pk_instruments"),
    )
    op.create_table(
        "predictions",
        sa.Column("measurement_id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("error_factor", sa.Double(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("caveats", sa.JSON(), nullable=False),
        sa.Column("constants", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["measurement_id"], ["measurements.id"], name="fk_predictions_measurement_id"
        ),
        sa.PrimaryKeyConstraint("measurement_id", name="pk_predictions"),
    )
    op.create_table(
        "results",
        sa.Column("id", ID, nullable=False),
        sa.Column("measurement_id", ID, nullable=False),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=False),
        sa.Column("bits_per_op", sa.Integer(), nullable=True),
        sa.Column("message_bytes", sa.Integer(), nullable=True),
        sa.Column("ad_bytes", sa.Integer(), nullable=True),
        sa.Column("cycles_per_op", sa.Double(), nullable=True),
        sa.Column("latency_cycles", sa.Integer(), nullable=True),
        sa.Column("energy_per_op_j", sa.Double(), nullable=True),
        sa.Column("energy_per_bit_j", sa.Double(), nullable=True),
        sa.Column("ci95_rel", sa.Double(), nullable=True),
        sa.Column("expanded_uncertainty_rel", sa.Double(), nullable=True),
        sa.Column("upper_bound_per_op_j", sa.Double(), nullable=True),
        sa.Column("upper_bound_per_bit_j", sa.Double(), nullable=True),
        sa.Column("clocked_energy_per_op_j", sa.Double(), nullable=True),
        sa.Column("clocked_energy_per_bit_j", sa.Double(), nullable=True),
        sa.Column("total_energy_per_op_j", sa.Double(), nullable=True),
        sa.Column("total_energy_per_bit_j", sa.Double(), nullable=True),
        sa.Column("total_energy_frequency_hz", sa.Double(), nullable=True),
        sa.Column("harness_share", sa.Double(), nullable=True),
        sa.Column("linearity", sa.Text(), nullable=False),
        sa.Column("budget", sa.JSON(), nullable=False),
        sa.Column("warnings", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["measurement_id"], ["measurements.id"], name="fk_results_measurement_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_results"),
        sa.UniqueConstraint("measurement_id", "mode", name="uq_results_measurement_id_mode"),
    )
    op.create_index("ix_results_energy_per_bit_j", "results", ["energy_per_bit_j"])
    op.create_table(
        "rounds",
        sa.Column("id", ID, nullable=False),
        sa.Column("measurement_id", ID, nullable=False),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("operations_per_epoch", sa.BigInteger(), nullable=False),
        sa.Column("operands", sa.JSON(), nullable=False),
        sa.Column("harness_share", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["measurement_id"], ["measurements.id"], name="fk_rounds_measurement_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_rounds"),
        sa.UniqueConstraint(
            "measurement_id", "mode", "number", name="uq_rounds_measurement_id_mode_number"
        ),
    )
    op.create_table(
        "settings",
        sa.Column("measurement_id", ID, nullable=False),
        sa.Column("frequencies_hz", sa.JSON(), nullable=False),
        sa.Column("modes", sa.JSON(), nullable=False),
        sa.Column("precision", sa.Double(), nullable=False),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("copies", sa.Integer(), nullable=False),
        sa.Column("window_s", sa.Double(), nullable=False),
        sa.Column("time_limit_s", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["measurement_id"], ["measurements.id"], name="fk_settings_measurement_id"
        ),
        sa.PrimaryKeyConstraint("measurement_id", name="pk_settings"),
    )
    op.create_table(
        "skipped_frequencies",
        sa.Column("measurement_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("frequency_hz", sa.Double(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["measurement_id"], ["measurements.id"], name="fk_skipped_frequencies_measurement_id"
        ),
        sa.PrimaryKeyConstraint("measurement_id", "position", name="pk_skipped_frequencies"),
    )
    op.create_table(
        "areas",
        sa.Column("measurement_id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("amount", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["measurement_id"], ["builds.measurement_id"], name="fk_areas_measurement_id"
        ),
        sa.PrimaryKeyConstraint("measurement_id", "name", name="pk_areas"),
    )
    op.create_table(
        "points",
        sa.Column("result_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("asked_frequency_hz", sa.Double(), nullable=False),
        sa.Column("frequency_hz", sa.Double(), nullable=False),
        sa.Column("gated_w", sa.Double(), nullable=True),
        sa.Column("idle_w", sa.Double(), nullable=True),
        sa.Column("active_w", sa.Double(), nullable=True),
        sa.Column("dynamic_w", sa.Double(), nullable=True),
        sa.Column("raw_dynamic_w", sa.Double(), nullable=True),
        sa.Column("die_temperature_c", sa.Double(), nullable=True),
        sa.Column("dynamic_ci95_w", sa.Double(), nullable=True),
        sa.Column("energy_per_op_j", sa.Double(), nullable=True),
        sa.Column("energy_per_bit_j", sa.Double(), nullable=True),
        sa.Column("upper_bound_per_op_j", sa.Double(), nullable=True),
        sa.Column("total_energy_per_op_j", sa.Double(), nullable=True),
        sa.Column("total_energy_per_bit_j", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["result_id"], ["results.id"], name="fk_points_result_id"),
        sa.PrimaryKeyConstraint("result_id", "position", name="pk_points"),
    )
    op.create_table(
        "quads",
        sa.Column("id", ID, nullable=False),
        sa.Column("round_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("asked_hz", sa.Double(), nullable=False),
        sa.Column("die_temperature_c", sa.Double(), nullable=True),
        sa.Column("epochs", sa.BigInteger(), nullable=False),
        sa.Column("mismatches", sa.BigInteger(), nullable=False),
        sa.Column("operations", sa.BigInteger(), nullable=False),
        sa.Column("loop_cycles", sa.BigInteger(), nullable=False),
        sa.Column("setup_cycles", sa.BigInteger(), nullable=False),
        sa.Column("latency_cycles", sa.BigInteger(), nullable=False),
        sa.Column("board_cycles", sa.BigInteger(), nullable=False),
        sa.Column("board_clock_hz", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["round_id"], ["rounds.id"], name="fk_quads_round_id"),
        sa.PrimaryKeyConstraint("id", name="pk_quads"),
        sa.UniqueConstraint("round_id", "position", name="uq_quads_round_id_position"),
    )
    op.create_table(
        "windows",
        sa.Column("quad_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("began_s", sa.Double(), nullable=False),
        sa.Column("ended_s", sa.Double(), nullable=False),
        sa.Column("times_s", sa.LargeBinary(), nullable=False),
        sa.Column("volts", sa.LargeBinary(), nullable=False),
        sa.Column("amps", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["quad_id"], ["quads.id"], name="fk_windows_quad_id"),
        sa.PrimaryKeyConstraint("quad_id", "position", name="pk_windows"),
    )
