package jdbc

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"io"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/jitvm/jitvm/vm"
)

type rows struct {
	ctx     context.Context // of the query
	conn    *conn
	cursor  *vm.Object
	in      decoder // the rest of a batch, whose last tag is never consumed
	columns []column
	fetches int
	ahead   *job[[]byte] // the next batch, or nil
}

var _ interface {
	driver.RowsNextResultSet
	driver.RowsColumnTypeDatabaseTypeName
	driver.RowsColumnTypeLength
	driver.RowsColumnTypeNullable
	driver.RowsColumnTypePrecisionScale
	driver.RowsColumnTypeScanType
} = (*rows)(nil)

type column struct {
	name, typeName   string
	tag              tag // of its values, or tagNull if they may have any
	nullability      nullability
	precision, scale int64
}

// nullability has the constants of java.sql.ResultSetMetaData.
type nullability int64

const (
	noNulls nullability = iota
	nullable
	nullableUnknown
)

// startSet reads the columns at the start of a batch. There are none if the statement gave no result set.
func (r *rows) startSet() (found bool) {
	if r.in.peek() != tagColumns {
		return false
	}
	in := &r.in
	in.tag()
	r.columns = make([]column, in.number())
	for i := range r.columns {
		r.columns[i] = column{in.text(), in.text(), in.tag(), nullability(in.number()), in.number(), in.number()}
	}
	return true
}

// fetchesBeforeReadingAhead spares a short result the goroutine, and a reader who stops early the wait.
const fetchesBeforeReadingAhead = 3

// fetch takes the next batch. In a long result, Java then makes another while Go scans this one.
func (r *rows) fetch(skip bool) error {
	batch, err := r.nextBatch(skip)
	if err != nil {
		return err
	}
	r.in = decoder{data: batch}
	r.fetches++
	if r.fetches >= fetchesBeforeReadingAhead && r.in.last() == tagMoreRows {
		r.ahead = start(r.ctx, r.conn, r.fetcher(false))
		r.conn.ahead = r.ahead
	}
	return nil
}

func (r *rows) nextBatch(skip bool) ([]byte, error) {
	ahead := r.ahead
	if ahead == nil {
		return call(r.ctx, r.conn, r.fetcher(skip))
	}
	r.ahead = nil
	err := r.conn.awaitTurn(r.ctx)
	if r.ctx.Err() != nil {
		return nil, r.ctx.Err()
	}
	<-ahead.finished
	return ahead.result, cmp.Or(ahead.err, err)
}

func (r *rows) fetcher(skip bool) func(context.Context) ([]byte, error) {
	return func(ctx context.Context) ([]byte, error) { return r.conn.java.fetch(ctx, r.cursor, skip) }
}

func (r *rows) Next(values []driver.Value) error {
	if r.in.peek() == tagMoreRows {
		if err := r.fetch(false); err != nil {
			return err
		}
	}
	if r.in.peek() != tagRow {
		return io.EOF
	}
	r.in.tag()
	for i := range values {
		values[i] = r.in.value(&r.conn.slabs)
	}
	return nil
}

// HasNextResultSet is called at the end of a set.
func (r *rows) HasNextResultSet() bool { return r.in.last() == tagMoreSets }

func (r *rows) NextResultSet() error {
	if r.ahead != nil { // which is of this set, and may end it
		batch, err := r.nextBatch(false)
		if err != nil {
			return err
		}
		r.in = decoder{data: batch}
	}
	if r.in.last() == tagEnd {
		return io.EOF
	}
	if err := r.fetch(r.in.last() == tagMoreRows); err != nil {
		return err
	}
	if !r.startSet() {
		return io.EOF
	}
	return nil
}

func (r *rows) Close() error {
	if r.in.last() == tagEnd { // the cursor has closed itself
		r.cursor.Release()
		return nil
	}
	return r.conn.release(r.cursor, r.conn.java.closeCursor)
}

func (r *rows) Columns() []string {
	names := make([]string, len(r.columns))
	for i, c := range r.columns {
		names[i] = c.name
	}
	return names
}

func (r *rows) ColumnTypeDatabaseTypeName(i int) string {
	return strings.ToUpper(r.columns[i].typeName)
}

func (r *rows) ColumnTypeNullable(i int) (isNullable, ok bool) {
	return r.columns[i].nullability == nullable, r.columns[i].nullability != nullableUnknown
}

func (r *rows) ColumnTypeLength(i int) (length int64, ok bool) {
	switch c := r.columns[i]; {
	case c.tag != tagText && c.tag != tagBytes:
		return 0, false
	case c.precision <= 0 || c.precision == math.MaxInt32: // the two ways in which drivers say that there is no limit
		return math.MaxInt64, true
	default:
		return c.precision, true
	}
}

func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	if c := r.columns[i]; c.tag == tagDecimal && c.precision > 0 {
		return c.precision, c.scale, true
	}
	return 0, 0, false
}

var scanTypes = [...]struct{ plain, orNull reflect.Type }{
	tagNull:    {reflect.TypeFor[any](), reflect.TypeFor[any]()},
	tagBoolean: {reflect.TypeFor[bool](), reflect.TypeFor[sql.NullBool]()},
	tagInteger: {reflect.TypeFor[int64](), reflect.TypeFor[sql.NullInt64]()},
	tagFloat:   {reflect.TypeFor[float64](), reflect.TypeFor[sql.NullFloat64]()},
	tagText:    {reflect.TypeFor[string](), reflect.TypeFor[sql.NullString]()},
	tagBytes:   {reflect.TypeFor[[]byte](), reflect.TypeFor[[]byte]()},
	tagDecimal: {reflect.TypeFor[string](), reflect.TypeFor[sql.NullString]()},
	tagTime:    {reflect.TypeFor[time.Time](), reflect.TypeFor[sql.NullTime]()},
}

func (r *rows) ColumnTypeScanType(i int) reflect.Type {
	c := r.columns[i]
	if c.nullability == noNulls {
		return scanTypes[c.tag].plain
	}
	return scanTypes[c.tag].orNull
}
