package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const proDiscountPercent = 20

// desk holds the rates and the bookings.
type desk struct {
	// rates are passed on as the file has them, so that a contract can be seen to catch a wrong type.
	rates map[string]json.RawMessage

	mutex    sync.Mutex
	bookings map[int]string
	lastID   int
}

// refusal is a tool's error: a code for the contract, and a sentence for the model.
type refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

type stay struct {
	Room  string `json:"room"`
	Tier  string `json:"tier"`
	Hours int    `json:"hours"`
}

type booking struct {
	stay
	Member string `json:"member"`
}

type cancellation struct {
	BookingID int `json:"booking_id"`
}

func (d *desk) rooms() []string { return slices.Sorted(maps.Keys(d.rates)) }

func (d *desk) listRooms(struct{}) (any, *refusal) {
	var rooms []map[string]any
	for _, room := range d.rooms() {
		rooms = append(rooms, map[string]any{"room": room, "rate_cents": d.rates[room]})
	}
	return rooms, nil
}

func (d *desk) price(s stay) (int, *refusal) {
	rate, err := strconv.Atoi(strings.Trim(string(d.rates[s.Room]), `"`))
	switch {
	case err != nil:
		return 0, &refusal{
			"unknown_room",
			fmt.Sprintf("There is no rate for %q. Choose one of %s.", s.Room, strings.Join(d.rooms(), ", ")),
		}
	case s.Hours < 1:
		return 0, &refusal{"bad_hours", "Give hours as a whole number of 1 or more."}
	case s.Tier == "pro":
		return rate * s.Hours * (100 - proDiscountPercent) / 100, nil
	case s.Tier != "basic":
		return 0, &refusal{"unknown_tier", "Give the tier as basic or pro."}
	}
	return rate * s.Hours, nil
}

func (d *desk) getQuote(s stay) (any, *refusal) {
	price, refused := d.price(s)
	return map[string]any{"room": s.Room, "price_cents": price}, refused
}

func (d *desk) bookRoom(b booking) (any, *refusal) {
	if _, refused := d.price(b.stay); refused != nil {
		return nil, refused
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if slices.Contains(slices.Collect(maps.Values(d.bookings)), b.Room) {
		return nil, &refusal{
			"room_taken",
			b.Room + " is already booked. Choose another room, or cancel that booking first.",
		}
	}
	d.lastID++
	d.bookings[d.lastID] = b.Room
	return map[string]any{"booking_id": d.lastID, "confirmed": true}, nil
}

func (d *desk) cancelBooking(c cancellation) (any, *refusal) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if _, booked := d.bookings[c.BookingID]; !booked {
		return nil, &refusal{
			"unknown_booking",
			fmt.Sprintf("There is no booking %d. Use the booking_id that book_room gave.", c.BookingID),
		}
	}
	delete(d.bookings, c.BookingID)
	return map[string]any{"cancelled": true}, nil
}
