package dev.growler.tests.sync;

import java.sql.SQLException;
import java.util.List;

/** A new database on a server. Its tables have the columns id, which is the key, n and note. */
interface Source extends AutoCloseable {
    /** With the login. */
    String url();

    void create(String table) throws Exception;

    void put(String table, int id, int n, String note) throws Exception;

    /** Adds one to n, in one transaction, and leaves the notes alone. */
    void bump(String table, int from, int to) throws Exception;

    void delete(String table, int id) throws Exception;

    /** Gives a row another key, which a row may have had. */
    void move(String table, int id, int to) throws Exception;

    /** Inserts a row in a transaction of another session, which closing commits. */
    AutoCloseable beginInsert(String table, int id, int n) throws Exception;

    /** It has the rows whose n is above 1. */
    void createView(String name, String table) throws Exception;

    void truncate(String table) throws Exception;

    /** Every row gets the column extra, which is 7. */
    void addColumn(String table) throws Exception;

    /** Each row's id, n and the length of its note, in that order. */
    List<String> rows(String table) throws Exception;

    /** Kills the server, and starts it again. */
    void restart() throws Exception;

    @Override
    void close() throws SQLException;
}
