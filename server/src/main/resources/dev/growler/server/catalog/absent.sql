-- The tables of pg_catalog for what Growler does not have. Clients join them, so they have their columns, and no rows.

CREATE VIEW pg_catalog.pg_auth_members AS
SELECT NULL::UINTEGER AS roleid, NULL::UINTEGER AS member, NULL::UINTEGER AS grantor, NULL::BOOLEAN AS admin_option
WHERE false;

CREATE VIEW pg_catalog.pg_collation AS
SELECT NULL::UINTEGER AS oid, NULL::VARCHAR AS collname, NULL::UINTEGER AS collnamespace, NULL::UINTEGER AS collowner,
    NULL::facts.letter AS collprovider, NULL::INTEGER AS collencoding, NULL::VARCHAR AS collcollate,
    NULL::VARCHAR AS collctype
WHERE false;

CREATE VIEW pg_catalog.pg_depend AS
SELECT NULL::UINTEGER AS classid, NULL::UINTEGER AS objid, NULL::INTEGER AS objsubid, NULL::UINTEGER AS refclassid,
    NULL::UINTEGER AS refobjid, NULL::INTEGER AS refobjsubid, NULL::facts.letter AS deptype
WHERE false;

CREATE VIEW pg_catalog.pg_enum AS
SELECT NULL::UINTEGER AS oid, NULL::UINTEGER AS enumtypid, NULL::FLOAT AS enumsortorder, NULL::VARCHAR AS enumlabel
WHERE false;

CREATE VIEW pg_catalog.pg_extension AS
SELECT NULL::UINTEGER AS oid, NULL::VARCHAR AS extname, NULL::UINTEGER AS extowner, NULL::UINTEGER AS extnamespace,
    NULL::BOOLEAN AS extrelocatable, NULL::VARCHAR AS extversion
WHERE false;

CREATE VIEW pg_catalog.pg_foreign_server AS
SELECT NULL::UINTEGER AS oid, NULL::VARCHAR AS srvname, NULL::UINTEGER AS srvowner, NULL::UINTEGER AS srvfdw,
    NULL::VARCHAR[] AS srvoptions
WHERE false;

CREATE VIEW pg_catalog.pg_foreign_table AS
SELECT NULL::UINTEGER AS ftrelid, NULL::UINTEGER AS ftserver, NULL::VARCHAR[] AS ftoptions
WHERE false;

CREATE VIEW pg_catalog.pg_inherits AS
SELECT NULL::UINTEGER AS inhrelid, NULL::UINTEGER AS inhparent, NULL::INTEGER AS inhseqno,
    NULL::BOOLEAN AS inhdetachpending
WHERE false;

CREATE VIEW pg_catalog.pg_language AS
SELECT NULL::UINTEGER AS oid, NULL::VARCHAR AS lanname
WHERE false;

CREATE VIEW pg_catalog.pg_opclass AS
SELECT NULL::UINTEGER AS oid, NULL::UINTEGER AS opcmethod, NULL::VARCHAR AS opcname, NULL::UINTEGER AS opcnamespace,
    NULL::UINTEGER AS opcintype, NULL::BOOLEAN AS opcdefault
WHERE false;

CREATE VIEW pg_catalog.pg_partitioned_table AS
SELECT NULL::UINTEGER AS partrelid, NULL::facts.letter AS partstrat, NULL::SMALLINT AS partnatts,
    NULL::SMALLINT[] AS partattrs
WHERE false;

CREATE VIEW pg_catalog.pg_policy AS
SELECT NULL::UINTEGER AS oid, NULL::VARCHAR AS polname, NULL::UINTEGER AS polrelid, NULL::VARCHAR AS polcmd,
    NULL::BOOLEAN AS polpermissive, NULL::UINTEGER[] AS polroles, NULL::VARCHAR AS polqual, NULL::VARCHAR AS polwithcheck
WHERE false;

CREATE VIEW pg_catalog.pg_publication AS
SELECT NULL::UINTEGER AS oid, NULL::VARCHAR AS pubname, NULL::UINTEGER AS pubowner, NULL::BOOLEAN AS puballtables
WHERE false;

CREATE VIEW pg_catalog.pg_publication_namespace AS
SELECT NULL::UINTEGER AS oid, NULL::UINTEGER AS pnpubid, NULL::UINTEGER AS pnnspid
WHERE false;

CREATE VIEW pg_catalog.pg_publication_rel AS
SELECT NULL::UINTEGER AS oid, NULL::UINTEGER AS prpubid, NULL::UINTEGER AS prrelid, NULL::VARCHAR AS prqual,
    NULL::SMALLINT[] AS prattrs
WHERE false;

CREATE VIEW pg_catalog.pg_range AS
SELECT NULL::UINTEGER AS rngtypid, NULL::UINTEGER AS rngsubtype, NULL::UINTEGER AS rngmultitypid,
    NULL::UINTEGER AS rngcollation
WHERE false;

CREATE VIEW pg_catalog.pg_rewrite AS
SELECT NULL::UINTEGER AS oid, NULL::VARCHAR AS rulename, NULL::UINTEGER AS ev_class, NULL::VARCHAR AS ev_type,
    NULL::VARCHAR AS ev_enabled, NULL::BOOLEAN AS is_instead
WHERE false;

CREATE VIEW pg_catalog.pg_sequence AS
SELECT NULL::UINTEGER AS seqrelid, NULL::UINTEGER AS seqtypid, NULL::BIGINT AS seqstart, NULL::BIGINT AS seqincrement,
    NULL::BIGINT AS seqmax, NULL::BIGINT AS seqmin, NULL::BIGINT AS seqcache, NULL::BOOLEAN AS seqcycle
WHERE false;

CREATE VIEW pg_catalog.pg_shdescription AS
SELECT NULL::UINTEGER AS objoid, NULL::UINTEGER AS classoid, NULL::VARCHAR AS description
WHERE false;

CREATE VIEW pg_catalog.pg_statistic_ext AS
SELECT NULL::UINTEGER AS oid, NULL::UINTEGER AS stxrelid, NULL::VARCHAR AS stxname, NULL::UINTEGER AS stxnamespace,
    NULL::UINTEGER AS stxowner, NULL::INTEGER AS stxstattarget, NULL::SMALLINT[] AS stxkeys, NULL::VARCHAR[] AS stxkind
WHERE false;

CREATE VIEW pg_catalog.pg_tablespace AS
SELECT NULL::UINTEGER AS oid, NULL::VARCHAR AS spcname, NULL::UINTEGER AS spcowner, NULL::VARCHAR[] AS spcacl,
    NULL::VARCHAR[] AS spcoptions
WHERE false;

CREATE VIEW pg_catalog.pg_trigger AS
SELECT NULL::UINTEGER AS oid, NULL::UINTEGER AS tgrelid, NULL::UINTEGER AS tgparentid, NULL::VARCHAR AS tgname,
    NULL::UINTEGER AS tgfoid, NULL::SMALLINT AS tgtype, NULL::VARCHAR AS tgenabled, NULL::BOOLEAN AS tgisinternal,
    NULL::UINTEGER AS tgconstrrelid, NULL::UINTEGER AS tgconstraint, NULL::BOOLEAN AS tgdeferrable,
    NULL::BOOLEAN AS tginitdeferred, NULL::SMALLINT AS tgnargs, NULL::VARCHAR AS tgargs
WHERE false;
