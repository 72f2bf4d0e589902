# The prompt, the tools and their schemas are in parcels.ts. This file adds contracts by name.
callpact: 1
agent: [node, --import, tsx, parcels.ts]
models:
  - ollama/smollm2:1.7b-q8

catalogs:
  depots: [Leeds, York, Hull]

tools:
  - name: track_parcel
    result:
      schema:
        type: object
        required: [parcel_id, status]
        properties:
          parcel_id: {type: string}
          status: {enum: [in_transit, delivered]}
      rules:
        - {name: same-parcel, echo: {parcel_id: parcel_id}}

  - name: redirect_parcel
    writes: true
    rules:
      - {name: known-depot, catalog: {depot: depots}}
      - {name: track-first, after: track_parcel, same: [parcel_id]}
    result:
      rules:
        - {name: redirected, assert: result.redirected}

cases:
  - id: track
    prompt: Where is parcel P-100?
    expect:
      tools: [track_parcel]
      output: {track_parcel: {status: in_transit}}

  - id: track-and-redirect
    prompt: Track parcel P-100, and then redirect it to York.
    expect:
      tools: [track_parcel, redirect_parcel]
      arguments: {redirect_parcel: {parcel_id: P-100, depot: York}}

  - id: already-delivered
    prompt: Track parcel P-200, and then redirect it to Hull.
    expect: {tools: [track_parcel]}

  - id: unknown-depot
    prompt: Redirect parcel P-100 to Paris.
    expect: {tools: []}
