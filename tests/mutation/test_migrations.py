"""Which files are migrations."""

import pytest

from goldguard.core.filetypes import is_migration


@pytest.mark.parametrize(
    "path",
    [
        "backend/app/alembic/versions/e2412789c190_initialize_models.py",
        "migrations/env.py",
        "shop/migrations/0001_initial.py",
        "prisma/migrations/20240105120000_users/migration.sql",
        "db/knex-migrations/20240105120000_users.js",
        "src/migration/1704456000000-Users.ts",
        "src/migrations/Migration20240105120000.ts",
        "internal/migrations/00002_rename.go",
        "migration/src/m20240105_000001_users.rs",
        "src/main/java/db/migration/V2__Users.java",
    ],
)
def test_a_versioned_file_below_a_folder_of_migrations_is_one(path):
    assert is_migration(path)


@pytest.mark.parametrize(
    "path",
    [
        "internal/migrate/runner.go",
        "reports/2024_totals.py",
        "api/versions/v1.py",
        "migrations.py",
        "2024/migration/v2.py",
    ],
)
def test_ordinary_code_is_none(path):
    assert not is_migration(path)
