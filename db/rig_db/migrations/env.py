"""Run by Alembic, on the connection that `rig_db.schema.upgrade` hands it."""

from alembic import context

from rig_db.schema import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"],
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
with context.begin_transaction():
    context.run_migrations()
