package lambdatest

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// A service is one of botocore's models.
type service struct {
	name       string
	Metadata   metadata
	Operations map[string]*operation
	Shapes     map[string]*shape
}

type metadata struct{ SigningName, EndpointPrefix, Protocol string }

type operation struct {
	Name string
	HTTP struct {
		Method, RequestURI string
		ResponseCode       int
	}
	Input, Output member
	Deprecated    bool
}

type shape struct {
	Type       string
	Members    map[string]member
	Required   []string
	Payload    string // the member that is the whole body
	Member     member // of a list
	Key, Value member // of a map
	Enum       []string
	Min        float64

	Flattened, Union bool
	TimestampFormat  string
}

// A member is a use of a shape.
type member struct {
	Shape, Location, LocationName, ResultWrapper, TimestampFormat string
	Flattened                                                     bool
}

// A catalog finds the models by the name that requests are signed with.
type catalog map[string][]func() (*service, error)

var catalogs sync.Map // of func() (catalog, error), by folder

func catalogOf(dir string) (catalog, error) {
	load, _ := catalogs.LoadOrStore(dir, sync.OnceValues(func() (catalog, error) { return readCatalog(dir) }))
	return load.(func() (catalog, error))()
}

func readCatalog(dir string) (catalog, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*", "*", "service-2.json.gz"))
	if err != nil {
		return nil, err
	}
	slices.Reverse(paths) // the latest version of each API first, which is the one that is kept
	c := catalog{}
	serviceOf := func(path string) string { return filepath.Base(filepath.Dir(filepath.Dir(path))) }
	for _, path := range slices.CompactFunc(paths, func(a, b string) bool { return serviceOf(a) == serviceOf(b) }) {
		var about metadata
		if err := readModel(path, func(d *json.Decoder) error { return decodeMetadata(d, &about) }); err != nil {
			return nil, err
		}
		name, signedAs := serviceOf(path), cmp.Or(about.SigningName, about.EndpointPrefix)
		load := sync.OnceValues(func() (*service, error) {
			s := &service{name: name}
			return s, readModel(path, func(d *json.Decoder) error { return d.Decode(s) })
		})
		// Services that borrow another's name, as docdb does that of rds, come after it.
		if name == signedAs {
			c[signedAs] = slices.Insert(c[signedAs], 0, load)
		} else {
			c[signedAs] = append(c[signedAs], load)
		}
	}
	return c, nil
}

func readModel(path string, decode func(*json.Decoder) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is only read
	text, err := gzip.NewReader(file)
	if err == nil {
		err = decode(json.NewDecoder(text))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// decodeMetadata reads no further than the metadata, which is near the start of a large file.
func decodeMetadata(d *json.Decoder, about *metadata) error {
	for {
		token, err := d.Token()
		if err != nil {
			return err
		}
		if token == "metadata" {
			return d.Decode(about)
		}
	}
}
