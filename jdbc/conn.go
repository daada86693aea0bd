package jdbc

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/jitvm/jitvm/vm"
)

// A conn is used by one goroutine at a time. Only bad is also set by a job.
type conn struct {
	java    *helper
	secrets *secrets
	session *vm.Object

	life    context.Context // of its calls of Java
	endLife context.CancelFunc
	bounds
	bad       atomic.Bool
	abandoned bool
	idleSince time.Time
	ahead     *job[[]byte] // a batch that may still be under way, or nil
	slabs     slabs
}

var _ interface {
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.NamedValueChecker
	driver.Pinger
	driver.SessionResetter
	driver.Validator
} = (*conn)(nil)

func connect(ctx context.Context, source *connector, java *helper) (driver.Conn, error) {
	session, err := java.newSession(ctx)
	if err != nil {
		return nil, fmt.Errorf("jdbc: %w", err)
	}
	c := &conn{java: java, secrets: source.secrets, session: session, idleSince: time.Now()}
	c.lastResort = source.lastResort
	c.life, c.endLife = context.WithCancel(context.Background())
	err = c.do(ctx, func(ctx context.Context) error { return java.open(ctx, session, source.url, source.properties) })
	if err != nil {
		_ = c.Close() // the first error says more
		return nil, advise(err)
	}
	c.patience = source.patience // until now there was no statement to cancel, and so nothing to wait for
	return c, nil
}

// advise names the grant that may be missing, where the driver's message does not.
func advise(err error) error {
	switch message := err.Error(); {
	case strings.Contains(message, "AccessDeniedException"):
		return fmt.Errorf("%w; a VM reaches only the files that vm.WithDirectory or vm.WithFiles grants", err)
	case strings.Contains(message, "native library"):
		return fmt.Errorf("%w; a driver's C library needs jni.Enable and vm.WithFiles", err)
	}
	return err
}

func (c *conn) Close() error {
	_ = c.awaitTurn(context.Background()) // a bad connection is closed too
	if c.abandoned {
		return nil
	}
	return c.close()
}

func (c *conn) close() error {
	defer c.session.Release()
	defer c.endLife()
	ctx, cancel := context.WithTimeout(context.Background(), c.lastResort)
	defer cancel()
	err := c.java.closeSession(ctx, c.session)
	if errors.Is(err, vm.ErrClosed) || c.bad.Load() {
		return nil
	}
	return c.explain(err)
}

// release closes a statement or a cursor, unless it has gone with the connection.
func (c *conn) release(object *vm.Object, closeIt action) error {
	defer object.Release()
	if c.awaitTurn(context.Background()) != nil {
		return nil
	}
	err := c.explain(closeIt(c.life, object))
	if errors.Is(err, vm.ErrClosed) {
		return nil
	}
	return err
}

func (c *conn) Ping(ctx context.Context) error {
	usable, err := call(ctx, c, func(ctx context.Context) (bool, error) { return c.java.ping(ctx, c.session) })
	if err == nil && !usable {
		c.bad.Store(true)
		return driver.ErrBadConn
	}
	return err
}

// IsValid is called when the connection goes back to the pool.
func (c *conn) IsValid() bool {
	c.idleSince = time.Now()
	return !c.bad.Load()
}

const trustedIdleTime = time.Second

// ResetSession finds a connection that the server has dropped while it was idle. After a statement has been sent, it is
// too late to try another.
func (c *conn) ResetSession(ctx context.Context) error {
	if time.Since(c.idleSince) > trustedIdleTime {
		_ = c.Ping(ctx) // its outcome is in bad
	}
	if c.bad.Load() {
		return driver.ErrBadConn
	}
	return nil
}

func (c *conn) Prepare(query string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), query)
}

func (c *conn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	if !utf8.ValidString(query) {
		return nil, errors.New("jdbc: the statement is not valid UTF-8")
	}
	object, err := call(ctx, c, func(ctx context.Context) (*vm.Object, error) { return c.java.prepare(ctx, c.session, query) })
	if err != nil {
		return nil, err
	}
	return &stmt{c, object}, nil
}

// isolations has the constants of java.sql.Connection.
var isolations = map[sql.IsolationLevel]int{
	sql.LevelDefault:         0,
	sql.LevelReadUncommitted: 1,
	sql.LevelReadCommitted:   2,
	sql.LevelRepeatableRead:  4,
	sql.LevelSerializable:    8,
}

func (c *conn) Begin() (driver.Tx, error) { return c.BeginTx(context.Background(), driver.TxOptions{}) }

func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	level := sql.IsolationLevel(options.Isolation)
	isolation, ok := isolations[level]
	if !ok {
		return nil, fmt.Errorf("jdbc: JDBC has no isolation level %q", level)
	}
	err := c.do(ctx, func(ctx context.Context) error { return c.java.begin(ctx, c.session, isolation, options.ReadOnly) })
	if err != nil {
		return nil, err
	}
	return tx{c}, nil
}

type tx struct{ conn *conn }

func (t tx) Commit() error   { return t.conn.end(true) }
func (t tx) Rollback() error { return t.conn.end(false) }

// end cannot be cancelled, since the caller would not learn the outcome.
func (c *conn) end(commit bool) error {
	return c.do(context.Background(), func(ctx context.Context) error {
		usable, err := c.java.end(ctx, c.session, commit)
		if err == nil && !usable {
			c.bad.Store(true)
		}
		return err
	})
}
