lab: [{tool: go, arguments: {waypoint: lab}}]
roof: [{tool: go, arguments: {waypoint: roof}}]
Hurry: [{tool: go, arguments: {waypoint: lobby, speed: 1.5}}]
