package draft

import (
	"regexp"

	"github.com/squadmate/squadmate/internal/binding/har"
)

// What programmers commonly call things. A name decides between guesses that
// fit the capture equally, or stands in where the capture shows nothing.
var (
	typeWords      = words(`type|t|op|opcode|event|evt|ev|e|action|a|cmd|command|c|kind|k|msg|m|method|_?type`)
	idWords        = words(`i|_?id|[a-z]{1,2}id|uuid|(player|session|socket|client|entity|user|unit|net)_?id`)
	selfWords      = words(`(you|your|me|my|self|own|local)_?(player_?)?(id)?|is_?(me|you|self|local)`)
	greetingWords  = words(`.*(welcome|init|hello|you|assign|accept|setup|:ack).*`)
	causeWords     = words(`(by|from|src|source|owner|shooter|attacker|killer)_?(id)?`)
	leaveWords     = words(`.*(leave|left|gone|bye|quit|disconnect|remove|despawn).*`)
	nameWords      = words(`n|nm|nick|(nick|user|player|display|guest)?_?name|handle|alias`)
	teamWords      = words(`(team|side|faction)_?(id)?|tm`)
	healthWords    = words(`(cur|current)?_?(hp|health|life|lives|hit_?points)`)
	maxHealthWords = words(`max_?(hp|health|life|lives|hit_?points)|(hp|health)_?max|mhp`)
	supplyWords    = words(`.*(ammo|mana|energy|stamina|fuel|shield|armou?r|cooldown|time|score|max).*`)
	aliveWords     = words(`(is_?)?alive`)
	deadWords      = words(`(is_?)?dead`)
	radiusWords    = words(`radius`)
	sizeWords      = words(`r|radius`)
	angleWords     = words(`a|r|.*(angle|rot|aim|dir|facing|look|heading|bearing|yaw).*`)
	attackWords    = words(`.*(fire|firing|shoot|shot|attack|trigger|cast|throw|swing).*`)
	respawnWords   = words(`.*(spawn|revive).*`)
	pingWords      = words(`.*(ping|heartbeat|keep_?alive).*|hb`)
	upWords        = words(`(.*[^a-z])?(up|w|keyw|arrowup|north|87)([^a-z].*)?`)
	widthWords     = words(`w|.*width|(world|map|arena|field)_?w`)
	sideWords      = words(`(world|map|arena|field)?_?(size|side)|world|map|arena|field`)
	heightWords    = words(`h|.*(height|depth)|(world|map|arena|field)_?h`)
	notWorldWords  = words(`.*(screen|view|canvas|window|tile|cell).*`)
	wallWords      = words(`.*(wall|obstacle|block|rock|tree|box|crate|solid|barrier|pillar).*`)
	pickupWords    = words(`.*(food|pick|item|coin|gem|loot|power|bonus|heart|health|medkit|potion).*`)
	healingWords   = words(`.*(heart|health|medkit|potion).*`)
	playerWords    = words(`.*(player|other|enem|unit|ship|tank).*`)
	victimWords    = words(`(to|victim|target|player)_?(id)?`)
	shotWords      = words(`.*(bullet|projectile|shot|shoot|fire|missile).*`)
	joinWords      = words(`.*(join|new|enter|arriv|add|spawn|connect).*`)
	schemeWords    = words(`bearer|token|jwt`)
	tokenWords     = words(`(access|auth|id|session)?_?token|jwt`)
	loginWords     = words(`.*(login|session|guest|auth|join|seat|ticket|match).*`)
	signInWords    = words(`.*(login|auth|sign_?in|pass).*`)
	tileWords      = words(`(tile|cell|block)_?(size|width)?`)
	expiryWords    = words(`expires_?in|ttl`)
	accountWords   = words(`.*session.*|pw|pin|otp|key|code|sig|signature|sid|user|login|account|phone`)
)

func credentialWords(key string) bool { return har.IsCredential(key) || accountWords(key) }

func words(alternatives string) func(string) bool {
	return regexp.MustCompile(`(?i)^(` + alternatives + `)$`).MatchString
}
