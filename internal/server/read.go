package server

import (
	"fmt"
	"net/http"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/record"
)

func readPosted(r *http.Request) (any, error) {
	var request struct {
		postedPage
		Plain bool `json:"plain"`
		Data  bool `json:"data"`
	}
	p, err := requestedPage(r, &request, func(query *parameters) { request.Plain, request.Data = query.flag("plain"), query.flag("data") }, "plain", "data")
	if err != nil {
		return nil, err
	}
	var notices jobs.Notices
	var reading record.Object
	err = jobs.Read(r.Context(), jobs.Held(notices.Add, p), jobs.ReadOptions{Plain: request.Plain, Data: request.Data}, func(r jobs.Reading) error {
		reading = r.Object()
		return nil
	})
	answer := object{"warnings": notices.Texts()}
	for _, field := range reading {
		answer[field.Name] = field.Value
	}
	return answer, err
}

func tablesPosted(r *http.Request) (any, error) {
	var request struct {
		postedPage
		Table any `json:"table"`
	}
	p, err := requestedPage(r, &request, func(query *parameters) { request.Table = query.Get("table") }, "table")
	if err != nil {
		return nil, err
	}
	var options jobs.TablesOptions
	switch pick := request.Table.(type) {
	case string, float64:
		options.Table = fmt.Sprint(pick)
	case nil:
	default:
		return nil, refuse(http.StatusBadRequest, "table must be a number or a text")
	}
	var notices jobs.Notices
	tables := []record.Object{}
	err = jobs.Tables(r.Context(), jobs.Held(notices.Add, p), options, func(t record.Table) error {
		tables = append(tables, t.Object())
		return nil
	})
	return object{"tables": tables, "warnings": notices.Texts()}, err
}
