package wire

import "strings"

const byteOrderMark = "\uFEFF"

// framing is the kind of packet that a jsonSplitter is in.
type framing uint8

const (
	atStart framing = iota
	betweenPackets
	inObject    // a plain body, or a line of JSON
	afterObject // the rest of its line
	inEvent     // a server-sent event
	inItem      // an object in the array that is the whole body
	afterItem   // where a comma or the closing bracket is due
	afterComma  // where an object is due
)

// jsonSplitter reads server-sent events and bare JSON alike, because servers mix the two. It looks
// at each byte a bounded number of times, however they arrive.
type jsonSplitter struct {
	framing framing
	// The offsets are within the packet: where the object or line at hand starts, and how far it has been read.
	start, scanned int
	nesting        Nesting
	event          serverEvent
}

// Split moves from state to state, until a packet is whole or the bytes run out.
func (s *jsonSplitter) Split(pending string, atEnd bool) Packet {
	for {
		before := s.framing
		packet := s.advance(pending, atEnd)
		if packet.Size > 0 || packet.Damaged || s.framing == before {
			return packet
		}
	}
}

func (s *jsonSplitter) advance(pending string, atEnd bool) Packet {
	switch s.framing {
	case atStart:
		return s.begin(pending, atEnd)
	case betweenPackets:
		if strings.HasPrefix(pending, "{") {
			s.framing = inObject
		} else if pending != "" {
			s.framing = inEvent
		}
		return Packet{}
	case inObject, afterObject:
		return s.splitObject(pending, atEnd)
	case inEvent:
		return s.splitEvent(pending, atEnd)
	}
	return s.splitArray(pending, atEnd)
}

// cut ends the packet at hand.
func (s *jsonSplitter) cut(packet Packet, size int, next framing) Packet {
	*s = jsonSplitter{framing: next, event: serverEvent{data: s.event.data[:0]}}
	packet.Size = size
	return packet
}

// skipSpace reads past white space, and reports whether anything follows it.
func (s *jsonSplitter) skipSpace(pending string) bool {
	s.scanned = len(pending) - len(SkipSpace(pending[s.scanned:]))
	return s.scanned < len(pending)
}

// scanObject reads on, and reports whether the object at hand has closed.
func (s *jsonSplitter) scanObject(pending string) bool {
	s.scanned += s.nesting.Feed(pending[s.scanned:])
	return s.nesting.Closed
}

// begin tells the framing from the first characters.
func (s *jsonSplitter) begin(pending string, atEnd bool) Packet {
	if pending == "" || !atEnd && strings.HasPrefix(byteOrderMark, pending) {
		return Packet{}
	}
	if s.scanned == 0 && strings.HasPrefix(pending, byteOrderMark) {
		s.scanned = len(byteOrderMark)
		s.start = s.scanned
	}
	if !strings.HasPrefix(pending[s.start:], "[") {
		s.skipSpace(pending)
		s.start = s.scanned
	}
	text := pending[s.start:]
	isArray := strings.HasPrefix(text, "[")
	if isArray {
		s.scanned = max(s.scanned, s.start+1)
	}
	hasMore := s.skipSpace(pending)
	switch {
	case !hasMore && !atEnd:
	case !hasMore || pending[s.scanned] != '{':
		s.scanned = s.start
		s.framing = inEvent
	case isArray:
		s.framing = afterComma
	default:
		s.framing = inObject
		// Most bodies are one object, whose end need not be sought.
		if packet := (Packet{}); atEnd && packet.add(text) {
			return s.cut(packet, len(pending), betweenPackets)
		}
	}
	return Packet{}
}

func (s *jsonSplitter) splitObject(pending string, atEnd bool) Packet {
	if s.framing == inObject && !s.scanObject(pending) && !atEnd {
		return Packet{}
	}
	s.framing = afterObject
	s.scanned = len(pending) - len(strings.TrimLeft(pending[s.scanned:], " \t\r"))
	if s.scanned == len(pending) && !atEnd {
		return Packet{}
	}
	var packet Packet
	packet.Damaged = !packet.add(pending[s.start:s.scanned])
	if strings.HasPrefix(pending[s.scanned:], "\n") {
		s.scanned++
	}
	return s.cut(packet, s.scanned, betweenPackets)
}

// splitArray gives a packet for each item, with the bracket or comma before it, and one for the closing bracket.
func (s *jsonSplitter) splitArray(pending string, atEnd bool) Packet {
	if s.framing == inItem && s.scanObject(pending) {
		packet := Packet{Streamed: true}
		if !packet.add(pending[s.start:s.scanned]) {
			return s.voidArray()
		}
		return s.cut(packet, s.scanned, afterItem)
	}
	hasMore := s.skipSpace(pending)
	switch {
	case !hasMore && !atEnd:
	case !hasMore:
		return s.voidArray()
	case s.framing == afterComma && pending[s.scanned] == '{':
		s.start = s.scanned
		s.framing = inItem
	case s.framing == afterItem && pending[s.scanned] == ',':
		s.scanned++
		s.framing = afterComma
	case s.framing == afterItem && pending[s.scanned] == ']':
		return s.cut(Packet{Closes: true}, s.scanned+1, betweenPackets)
	default:
		s.scanned++
		return s.voidArray()
	}
	return Packet{}
}

func (s *jsonSplitter) voidArray() Packet {
	return s.cut(Packet{Damaged: true, Void: true}, s.scanned, betweenPackets)
}

func (s *jsonSplitter) splitEvent(pending string, atEnd bool) Packet {
	for {
		line, next, isWhole := s.nextLine(pending, atEnd)
		if !isWhole {
			return Packet{}
		}
		if line == "" {
			return s.cut(s.event.packet(), next, betweenPackets)
		}
		if !s.event.addLine(line) {
			return s.cut(s.event.packet(), s.start, betweenPackets)
		}
		s.start = next
		s.scanned = next
	}
}

// nextLine returns the line at hand, and where the one after it starts.
func (s *jsonSplitter) nextLine(pending string, atEnd bool) (line string, next int, isWhole bool) {
	length := strings.IndexAny(pending[s.scanned:], "\r\n")
	if length < 0 {
		s.scanned = len(pending)
		return pending[s.start:], len(pending), atEnd
	}
	s.scanned += length
	line = pending[s.start:s.scanned]
	if strings.HasPrefix(pending[s.scanned:], "\r\n") {
		return line, s.scanned + 2, true
	}
	return line, s.scanned + 1, atEnd || pending[s.scanned:] != "\r"
}
