package jitvm.jdbc;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Locale;

/**
 * A prepared statement as Go knows it, which may run again while its earlier rows are open. JDBC's may not, so each
 * execution takes the PreparedStatement away, and another is made if none is there. One that has failed is not given back,
 * since some drivers close it.
 */
final class Query {
    private final Session session;
    private final String sql;
    private final boolean isScript;
    private final boolean wantsKeys;
    private PreparedStatement idle;
    private boolean idleHasKeys;
    private boolean closed;

    Query(Session session, String sql) throws SQLException {
        this.session = session;
        // After a text with no statement, SQLite's driver cannot close the connection. An unknown pragma does nothing.
        boolean isEmpty = startOf(sql) == sql.length();
        this.sql = isEmpty && session.dialect == Dialect.SQLITE ? "PRAGMA no_statement" : sql;
        int semicolon = sql.indexOf(';');
        isScript = semicolon >= 0 && semicolon < sql.stripTrailing().length() - 1;
        wantsKeys = session.hasKeys && inserts();
        giveBack(take(wantsKeys), wantsKeys);
    }

    /** Returns the number of rows affected, whether there is a generated key, and that key. */
    byte[] execute(byte[] arguments) throws SQLException {
        Object[] values = Decoder.values(arguments);
        PreparedStatement statement = take(wantsKeys);
        try {
            start(statement, values);
            boolean onlyFirstWouldRun = session.dialect == Dialect.SQLITE && isScript && values.length == 0;
            long count = onlyFirstWouldRun ? runScript() : run(statement);
            Long key = wantsKeys && count > 0 ? lastKey(statement) : null;
            giveBack(statement, wantsKeys);
            return new Encoder().number(count).flag(key != null).number(key != null ? key : 0).toArray();
        } catch (SQLException | RuntimeException e) {
            discard(statement);
            throw e;
        } finally {
            session.canceller.leave();
        }
    }

    Cursor open(byte[] arguments) throws SQLException {
        PreparedStatement statement = take(false);
        try {
            start(statement, Decoder.values(arguments));
            if (statement.getFetchSize() == 0 && session.dialect != Dialect.SQLITE) { // else some drivers fetch all rows
                statement.setFetchSize(Cursor.FETCH_SIZE);
            }
            return new Cursor(session, this, statement, statement.execute());
        } catch (SQLException | RuntimeException e) {
            discard(statement);
            throw e;
        } finally {
            session.canceller.leave();
        }
    }

    void close() throws SQLException {
        closed = true;
        if (idle != null) {
            idle.close();
        }
    }

    void giveBack(PreparedStatement statement, boolean hasKeys) throws SQLException {
        if (closed || idle != null || session.canceller.hasReached(statement)) {
            statement.close();
            return;
        }
        idle = statement;
        idleHasKeys = hasKeys;
    }

    /** Closes a statement that has failed. */
    static void discard(Statement statement) {
        try {
            statement.close();
        } catch (SQLException e) {
            // The first failure says more.
        }
    }

    private PreparedStatement take(boolean keys) throws SQLException {
        PreparedStatement statement = idle;
        idle = null;
        if (statement != null) {
            if (idleHasKeys == keys) {
                return statement;
            }
            statement.close();
        }
        return keys ? session.connection.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS) : session.connection.prepareStatement(sql);
    }

    private void start(PreparedStatement statement, Object[] values) throws SQLException {
        if (session.transaction != null) {
            session.transaction.check();
        }
        new Parameters(statement, session.dialect).bind(values);
        session.canceller.enter(statement);
    }

    private long run(PreparedStatement statement) throws SQLException {
        long total = 0;
        for (boolean atResultSet = statement.execute(); ; atResultSet = statement.getMoreResults()) {
            if (atResultSet) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        // A database may do a row's work only when it is asked for.
                    }
                }
            } else {
                long count = updateCount(statement);
                if (count == -1) {
                    return total;
                }
                total += count;
            }
            // Moving on would drop the keys.
            if (!session.hasSeveralResults() || wantsKeys && !isScript) {
                return total;
            }
        }
    }

    private long runScript() throws SQLException {
        try (Statement script = session.connection.createStatement()) {
            session.canceller.enter(script);
            return script.executeUpdate(sql);
        }
    }

    private static long updateCount(Statement statement) throws SQLException {
        try {
            return statement.getLargeUpdateCount();
        } catch (UnsupportedOperationException | SQLFeatureNotSupportedException e) {
            return statement.getUpdateCount();
        }
    }

    /** Returns null if there is none. The insertion has been done, so nothing here may report it as failed. */
    private static Long lastKey(Statement statement) {
        try (ResultSet keys = statement.getGeneratedKeys()) {
            int column = keys == null ? 0 : keyColumn(keys.getMetaData());
            Object key = null;
            while (column > 0 && keys.next()) {
                key = keys.getObject(column);
            }
            return key instanceof Number ? new BigDecimal(key.toString()).longValueExact() : null;
        } catch (SQLException | ArithmeticException | NumberFormatException e) {
            return null;
        }
    }

    private static int keyColumn(ResultSetMetaData metadata) throws SQLException {
        if (metadata.getColumnCount() == 1) {
            return 1;
        }
        for (int column = 1; column <= metadata.getColumnCount(); column++) {
            if (metadata.isAutoIncrement(column)) {
                return column;
            }
        }
        return 0;
    }

    private boolean inserts() {
        int start = startOf(sql);
        boolean inserts = hasAt(sql, start, "INSERT") || hasAt(sql, start, "REPLACE");
        if (session.dialect == Dialect.POSTGRESQL) { // whose keys are whole rows, of which INSERT ... SELECT may make any number
            return inserts && !isScript && sql.toUpperCase(Locale.ROOT).contains("VALUES");
        }
        return inserts;
    }

    private static boolean hasAt(String sql, int at, String word) {
        return sql.regionMatches(true, at, word, 0, word.length());
    }

    /** Returns where the first statement starts. */
    private static int startOf(String sql) {
        int at = 0;
        while (at < sql.length()) {
            String closer = hasAt(sql, at, "--") ? "\n" : hasAt(sql, at, "/*") ? "*/" : null;
            if (closer != null) {
                int end = sql.indexOf(closer, at + 2);
                at = end < 0 ? sql.length() : end + closer.length();
            } else if (Character.isWhitespace(sql.charAt(at)) || sql.charAt(at) == ';') {
                at++;
            } else {
                break;
            }
        }
        return at;
    }
}
