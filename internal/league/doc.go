// Package league is the wing for what outlasts a race, and for what people decide about one.
//
//	archive   results, laps, events and rulings, in SQLite
//	races     the one way to find a race, present or past, with its rulings
//	stewards  rulings, laid over what was measured
//	roster    the names, teams and classes that a league gives its racers
//	table     a table as people type, save or paste it
//	imports   results that were not recorded here, from tables and servers' files
//	pictures  uploaded logos, photos and fonts
//	season    championships, scored from the results as they stand
//
// Nothing here changes a measurement or a recording, and nothing here may hold up a feed.
package league
