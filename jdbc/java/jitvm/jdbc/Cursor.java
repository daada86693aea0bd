package jitvm.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/** The results of one execution, which Go takes in batches. It closes itself at their end, and when it fails. */
final class Cursor {
    /** The first batch is small, since the caller may want one row alone. */
    private static final int FIRST_ROWS = 16;
    /** Go must take much longer to scan a batch than to wake the thread that makes the next. */
    private static final int MAX_ROWS = 4096, MAX_BYTES = 256 << 10;
    /** What a driver is asked to take from its server at a time. */
    static final int FETCH_SIZE = 1024;

    private final Session session;
    private final Query query;
    private final Encoder out = new Encoder();
    private PreparedStatement statement; // null once closed
    private ResultSet rows;              // null after the last set
    private Column[] columns;            // null until the set is described
    private int limit = FIRST_ROWS;
    private SQLException failure;        // which waits until Go has the rows before it

    Cursor(Session session, Query query, PreparedStatement statement, boolean atResultSet) throws SQLException {
        this.session = session;
        this.query = query;
        this.statement = statement;
        seek(atResultSet);
    }

    /** Returns the next batch, which is the first of the next set if skip is true. */
    byte[] fetch(boolean skip) throws SQLException {
        if (failure != null) {
            throw failure;
        }
        out.truncate(0);
        int whole = 0;
        session.canceller.enter(statement);
        try {
            if (skip) {
                nextSet();
            }
            if (rows != null && columns == null) {
                describe();
            }
            for (int count = 0; rows != null; count++) {
                whole = out.size();
                if (count == limit || count > 0 && whole >= MAX_BYTES) {
                    limit = Math.min(4 * limit, MAX_ROWS);
                    return out.tag(Encoder.MORE_ROWS).toArray();
                }
                if (!rows.next()) {
                    nextSet();
                    break;
                }
                out.tag(Encoder.ROW);
                for (Column column : columns) {
                    column.encode(rows, out);
                }
            }
            if (rows == null) {
                close();
            }
            return out.tag(rows == null ? Encoder.END : Encoder.MORE_SETS).toArray();
        } catch (SQLException e) {
            failure = e;
            session.note(e);
            discard();
            if (whole == 0) {
                throw e;
            }
            out.truncate(whole);
            return out.tag(Encoder.MORE_ROWS).toArray();
        } catch (RuntimeException e) {
            discard();
            throw e;
        } finally {
            session.canceller.leave();
        }
    }

    void close() throws SQLException {
        if (statement == null) {
            return;
        }
        if (rows != null) {
            rows.close();
        }
        query.giveBack(statement, false);
        statement = null;
    }

    private void discard() {
        Query.discard(statement);
        statement = null;
    }

    private void describe() throws SQLException {
        ResultSetMetaData metadata = rows.getMetaData();
        columns = new Column[metadata.getColumnCount()];
        out.tag(Encoder.COLUMNS).number(columns.length);
        for (int i = 0; i < columns.length; i++) {
            columns[i] = new Column(metadata, i + 1, session.dialect);
            columns[i].describe(metadata, out);
        }
    }

    private void nextSet() throws SQLException {
        rows.close();
        rows = null;
        columns = null;
        if (session.hasSeveralResults()) {
            seek(statement.getMoreResults());
        }
    }

    /** Passes over counts of updates. */
    private void seek(boolean atResultSet) throws SQLException {
        while (!atResultSet && session.hasSeveralResults() && statement.getUpdateCount() != -1) {
            atResultSet = statement.getMoreResults();
        }
        rows = atResultSet ? statement.getResultSet() : null;
    }
}
