package assets

// Horde's sounds in FS, in the same format as the others.
const (
	HordeShot   = "sounds/horde_shot.wav"
	HordeSquash = "sounds/horde_squash.wav"
	HordeDig    = "sounds/horde_dig.wav"
	HordeBite   = "sounds/horde_bite.wav"
	HordeGem    = "sounds/horde_gem.wav"
	HordeBlip   = "sounds/horde_blip.wav"
	HordeBuy    = "sounds/horde_buy.wav"
	HordeWave   = "sounds/horde_wave.wav"
	HordeClear  = "sounds/horde_clear.wav"
	HordeOver   = "sounds/horde_over.wav"
)
