# An airline's policy for its support agent, on 15 May 2024 at 15:00.
callpact: 1

entities:
  user: {key: user_id, from: get_user_details}
  reservation: {key: reservation_id}
  flight: {key: flight_number, by: flights.flight_number}

let:
  free_bags:
    regular: {basic_economy: 0, economy: 1, business: 2}
    silver: {basic_economy: 1, economy: 2, business: 3}
    gold: {basic_economy: 2, economy: 3, business: 3}
  profile: last.get_user_details
  means: args.payment_methods.map(p, p.payment_id.split('_')[0])
  new_bags_to_pay: args.total_baggages - free_bags[user.membership][args.cabin] * size(args.passengers)
  added_bags_to_pay: args.total_baggages - free_bags[profile.membership][cabin] * size(reservation.passengers)
  # The result of a change of cabin still shows the old one.
  cabin: >-
    history.filter(c, c.tool == 'update_reservation_flights' && c.result.status == 'ok' && c.arguments.reservation_id == args.reservation_id)
      .last().optMap(c, c.arguments.cabin).orValue(reservation.cabin)
  reservations: seen.reservation.transformList(id, r, r)
  booked_flights: reservation.flights.map(f, [f.flight_number, f.date])
  flew_cancelled: has(last.get_flight_status) && last.get_flight_status == 'cancelled'
  changed_a_booking: has(last.cancel_reservation) || has(last.update_reservation_flights)

rules:
  - {name: user-first, tools: [book_reservation, send_certificate], after: get_user_details, same: user_id}
  - {name: looked-up, tools: ["update_*", "cancel_*"], after: get_reservation_details, same: reservation_id}
  - name: own-reservation
    tools: ["update_*", "cancel_*"]
    assert: "!has(last.get_user_details) || seen.user.exists(id, id == reservation.user_id)"
  - name: payment-known
    from:
      payment_id: &means [get_user_details.payment_methods, get_reservation_details.payment_history.payment_id]
      payment_methods.payment_id: *means
  - name: flight-seen
    from:
      flights.flight_number:
        [search_direct_flight.flight_number, search_onestop_flight.flight_number, get_reservation_details.flights.flight_number]

tools:
  - name: book_reservation
    rules:
      - {name: five-passengers, assert: size(args.passengers) <= 5}
      - name: payment-mix
        assert: "{'certificate': 1, 'credit': 1, 'gift': 3}.all(kind, most, size(means.filter(m, m == kind)) <= most)"
      - {name: bag-allowance, assert: "args.nonfree_baggages == (new_bags_to_pay > 0 ? new_bags_to_pay : 0)"}

  - name: update_reservation_flights
    rules:
      - name: basic-economy
        when: {cabin: basic_economy}
        assert: reservation.cabin != 'basic_economy' || args.flights.map(f, [f.flight_number, f.date]) == booked_flights
      - name: same-route
        assert: >-
          flight[0].origin == reservation.origin &&
          flight[size(flight) - 1].destination ==
            (reservation.flight_type == 'round_trip' ? reservation.origin : reservation.destination)
      - {name: no-certificate, assert: "!args.payment_id.startsWith('certificate')"}

  - name: update_reservation_baggages
    rules:
      - {name: add-only, assert: args.total_baggages >= reservation.total_baggages}
      - name: bag-allowance
        assert: "!has(last.get_user_details) || args.nonfree_baggages == (added_bags_to_pay > 0 ? added_bags_to_pay : 0)"

  - name: update_reservation_passengers
    rules:
      - {name: same-count, assert: size(args.passengers) == size(reservation.passengers)}

  - name: cancel_reservation
    rules:
      - {name: once, unique: reservation_id}
      - {name: not-flown, assert: "reservation.flights.all(f, f.date >= '2024-05-15')"}
      - name: cancel-eligible
        assert: >-
          reservation.created_at >= '2024-05-14T15:00:00' || reservation.cabin == 'business' ||
          reservation.insurance == 'yes' || flew_cancelled

  - name: send_certificate
    rules:
      - {name: facts, after: get_reservation_details}
      - name: cert-eligible
        assert: user.membership != 'regular' || reservations.exists(r, r.insurance == 'yes' || r.cabin == 'business')
      - name: cert-amount
        assert: reservations.exists(r, args.amount / size(r.passengers) in [50, 100])
      - name: cert-delay-after-change
        assert: changed_a_booking || reservations.exists(r, args.amount == 100 * size(r.passengers))
