# yaml-language-server: $schema=../../../schema/world.schema.json
# A town with no code. docs/town.md, in the tickworld package, has every key and column.
name: town
description: Residents plan their days, work, meet and pass on news, by rules or with a language model
ticks: 17280 # two days
clock: { start: 2023-02-13T00:00, secondsPerTick: 10 } # a Monday

params:
  crowd: { type: integer, default: 0, min: 0, description: scripted townspeople }
  speech: { default: true, live: true, description: whether anyone may talk }

# Open it in Tiled. The layer "walls" blocks the way, and each named rectangle is a place.
map: { file: map.tmx }

town:
  residents: residents.csv
  crowd: $params.crowd

  # Every resident knows these. Rule-based minds go to them for what `for` lists.
  venues:
    - { place: Market Square, for: [errands, leisure] }
    - { place: Alder Park, for: [leisure] }
    - { place: Copper Kettle Cafe, opens: "07:30", closes: "21:30", for: [meals, leisure] }
    - { place: Otter Pub, opens: "11:00", closes: "23:00", for: [meals, leisure] }
    - { place: General Shop, opens: "08:00", closes: "18:00", for: [errands] }
    - { place: Bakery, opens: "06:00", closes: "14:00", for: [errands] }
    - { place: Library, opens: "09:00", closes: "17:00", for: [errands, leisure] }
    - { place: School, opens: "08:00", closes: "16:30" }
    - { place: Surgery, opens: "08:00", closes: "17:30" }
    - { place: Boatyard, opens: "08:00", closes: "17:00" }

  # Whoever hears all the keywords in one line knows the news. "|" parts alternatives.
  news:
    - name: party
      text: There is a lantern party at the Copper Kettle Cafe on Tuesday, from 18:00 to 21:00. Everyone is welcome.
      keywords: [party, lantern|cafe|café|kettle|tuesday]
      sources: [Marisol Quenby]
      appeal: 0.4
      gathering: { place: Copper Kettle Cafe, day: 2, start: "18:00", end: "21:00" }
    - name: candidacy
      text: Barnaby Thistlewood is standing for harbour master, and wants the channel dredged.
      keywords: [harbour|harbor, master]
      sources: [Barnaby Thistlewood]
      appeal: 0.2

builtInActions: [observe, move, go_to, say, send, wait]
policies:
  - { name: silence, on: speech, when: "!params.speech", effect: block, reason: speech is turned off }

# How `tickworld view` draws it: see docs/looks.md. It changes no result.
look:
  entities:
    - by: resident.KnownNews.length
      size: 1.1
      categories:
        0: { label: Has heard no news, colour: blue }
        1: { label: Knows one piece, colour: orange }
        2: { label: Knows two, colour: red }
    - { has: law.Actor, label: Visitors, colour: purple, shape: diamond, size: 1.3 }
    - { has: Citizen, label: Townspeople, colour: grey }
  ground: "#d5e6c3"
  walls: "#8a7b6c"
  wallWidth: 0.35
  places:
    "* Park": clear
    "* Square": "#e9dfcb"
    "*bathroom": "#e6f1f3"
    "*washroom": "#e6f1f3"
    "*kitchen": "#f8f0d9"
    "*bedroom": "#f5e9e6"
    "*:bed": "#aebfe4"
    "*sofa": "#d9a69a"
    "*couch": "#d9a69a"
    "*garden": "#a9cf8f"
    "*fountain": "#a5cfea"
    "*shower": "#c3dfe8"
    "*sink": "#c3dfe8"
    "*toilet": "#ffffff"
    "*stove": "#a9adb5"
    "*oven": "#a9adb5"
    "*piano": "#77727a"
    "*blackboard": "#6d8578"
    "*hearth": "#e3a578"
    "*stall": "#eab98a"
    "*:*:*": "#dcc3a0"
    "*:room *": "#f5e9e6"
    "* Park:*": "#cfae84"
    "* Square:*": "#cfae84"
    "*": "#fbf5ea"
  # The scenery is for this map alone. Delete it if you draw another.
  sceneryNeeds: Alder Park
  scenery:
    - colour: "#f1e9d6" # lanes and paths
      areas:
        [
          [8, 12, 106, 3],
          [8, 48, 106, 3],
          [34, 15, 4, 51],
          [72, 15, 4, 51],
          [93, 33, 3, 15],
          [76, 40, 17, 1],
          [13, 10, 1, 2],
          [25, 10, 1, 2],
          [44, 10, 1, 2],
          [61, 10, 1, 2],
          [81, 10, 1, 2],
          [93, 10, 1, 2],
          [105, 10, 1, 2],
          [13, 27, 3, 2],
          [26, 27, 1, 2],
          [48, 27, 2, 2],
          [64, 27, 1, 2],
          [86, 27, 2, 2],
          [105, 27, 1, 2],
          [19, 33, 2, 3],
          [64, 33, 1, 3],
          [13, 51, 1, 2],
          [25, 51, 1, 2],
          [54, 51, 1, 2],
          [83, 51, 1, 2],
          [101, 51, 1, 2],
        ]
    - colour: "#e4dfd5" # the high street and the quay
      areas: [[4, 1, 4, 65], [8, 29, 106, 4]]
    - colour: "#a5cfea" # the river
      solid: true
      areas: [[0, 0, 4, 30], [0, 30, 1, 2], [0, 32, 4, 34]]
    - colour: "#cfae84" # the jetty
      areas: [[1, 30, 3, 2]]
    - colour: "#a5cfea" # the pond
      solid: true
      round: true
      areas: [[100, 37, 8, 5]]
    - colour: "#8fbf84" # hedges
      solid: true
      areas:
        [
          [4, 0, 110, 1],
          [77, 34, 16, 1],
          [96, 34, 16, 1],
          [77, 35, 1, 4],
          [111, 35, 1, 12],
          [77, 42, 1, 5],
          [78, 46, 15, 1],
          [96, 46, 15, 1],
        ]
    - colour: "#79b274" # trees
      solid: true
      round: true
      areas:
        [
          [36, 2],
          [75, 2],
          [37, 4],
          [73, 4],
          [35, 5],
          [72, 6],
          [74, 7],
          [34, 8],
          [36, 9],
          [72, 10],
          [10, 15],
          [15, 15],
          [20, 15],
          [25, 15],
          [30, 15],
          [40, 15],
          [45, 15],
          [50, 15],
          [55, 15],
          [60, 15],
          [65, 15],
          [70, 15],
          [80, 15],
          [85, 15],
          [90, 15],
          [95, 15],
          [100, 15],
          [105, 15],
          [110, 15],
          [80, 36],
          [83, 36],
          [86, 36],
          [98, 36],
          [109, 36],
          [90, 37],
          [32, 41],
          [109, 44],
          [32, 46],
          [45, 62],
          [58, 62],
          [96, 62],
          [98, 62],
          [24, 63],
          [56, 63],
          [61, 63],
          [68, 63],
          [91, 63],
          [101, 63],
          [108, 63],
          [16, 64],
          [98, 64],
          [112, 64],
        ]
