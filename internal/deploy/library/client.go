package library

import (
	"slices"
	"strings"
	"sync"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// clientPackages are the well-known clients of databases and clusters, in Python, Node and Go.
var clientPackages = strings.Fields(`
	pymysql MySQLdb mysql psycopg psycopg2 pg8000 pgdb asyncpg pymssql pyodbc oracledb cx_Oracle redshift_connector
	snowflake sqlalchemy pymongo redis cassandra neo4j opensearchpy elasticsearch kubernetes kafka confluent_kafka
	pg postgres mysql2 mariadb mssql knex mongodb ioredis kafkajs @opensearch-project/opensearch @elastic/elasticsearch
	@kubernetes/client-node
	database/sql github.com/jmoiron/sqlx github.com/jackc/pgx go.mongodb.org/mongo-driver k8s.io/client-go/kubernetes
	k8s.io/client-go/dynamic github.com/opensearch-project/opensearch-go github.com/elastic/go-elasticsearch`)

// clientVerbs start the names of the methods that reach the server. Any other only prepares a call, or reads its result.
var clientVerbs = sync.OnceValue(func() map[string]Effect {
	all := map[string]Effect{}
	for effect, verbs := range map[Effect]string{
		Reads:   "connect ping begin commit list read search exists info find count",
		Creates: "create insert index bulk put update patch replace apply alter",
		Removes: "delete drop del flushall flushdb",
		Runs:    "execute executemany exec query run raw command callproc perform",
	} {
		for verb := range strings.FieldsSeq(verbs) {
			all[verb] = effect
		}
	}
	return all
})

// clientCall describes a call of foreign code that reaches a database or a cluster.
func clientCall(l *Library, c *eval.Call) (Call, bool) {
	path, name := c.Callee.Path, c.Callee.Member
	i := slices.IndexFunc(clientPackages, func(pkg string) bool {
		rest, ok := strings.CutPrefix(path, pkg)
		return ok && rest != "" && strings.ContainsRune("./(", rune(rest[0]))
	})
	words := splitWords(name)
	if i < 0 || len(words) == 0 || name == "QueryRow" || name == "QueryRowContext" {
		return Call{}, false
	}
	// A package's own functions, such as create_engine, only make clients. Go's typed values have no call in their path.
	isMethod := strings.Contains(path, "()") || strings.HasPrefix(path, "database/sql.") && strings.Count(path, ".") > 1
	effect, reaches := clientVerbs()[words[0]]
	if !reaches || !isMethod && words[0] != "connect" {
		return Call{}, false
	}
	if statement := splitWords(l.literalText(c.State, c.Arguments())); effect == Runs && len(statement) > 0 {
		switch statement[0] {
		case "select", "show", "describe":
			effect = Reads
		case "create", "insert", "grant":
			effect = Creates
		}
	}
	return Call{Name: clientPackages[i][strings.LastIndexByte(clientPackages[i], '/')+1:] + "." + name, Channel: Client, Effect: effect}, true
}

// callClient makes an outside call whose result, such as a connection, stays in the client's package.
func (l *Library) callClient(c *eval.Call, call Call) eval.Results {
	return l.Deliver(c, func(c *eval.Call) eval.Results {
		return l.outsideCall(c, call, c.Arguments()).Then(func(st *eval.State, v eval.Value) eval.Results {
			result := eval.Unknown{From: l.OriginsOf(st, v), Traits: eval.Truthy}
			if verb := splitWords(stdlib.LastOf(call.Name))[0]; verb == "connect" || verb == "begin" {
				result.Path = c.Callee.Path + "()"
			}
			return st.Gives(l.Unknown(result))
		})
	})
}
