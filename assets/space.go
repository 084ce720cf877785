package assets

// Sci-Fi Duel's sounds in FS, in the same format as the others.
const (
	SpaceBolt   = "sounds/space_bolt.wav"
	SpaceLaunch = "sounds/space_launch.wav"
	SpaceShield = "sounds/space_shield.wav"
	SpaceHull   = "sounds/space_hull.wav"
	SpaceBlast  = "sounds/space_blast.wav"
	SpaceWreck  = "sounds/space_wreck.wav"
	SpaceEngine = "sounds/space_engine.wav"
	SpaceBump   = "sounds/space_bump.wav"
	SpaceStart  = "sounds/space_start.wav"
	SpaceWin    = "sounds/space_win.wav"
	SpaceLose   = "sounds/space_lose.wav"
)
