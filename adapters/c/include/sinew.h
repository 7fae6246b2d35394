// Sinew: everything in a game engine but the renderer. MIT or Apache-2.0.
// cbindgen makes this file from the crate `sinew-c`. The manual is docs/c.md.
//
// - A call gives SINEW_OK, or an error that `sinew_last_error` explains. Then it has changed nothing but
//   its results: one that makes an object has written NULL for it.
// - A struct with `uint64_t reserved[]` must come from a function, such as its `sinew_default_*`. One with
//   `uint32_t reserved[]` starts from zeros. Leave `reserved` alone: later releases put new fields there.
// - An id of zero names nothing. The pointer through which a call gives a new id may be NULL.
// - A list goes into `capacity` items of yours, and `*count` gets its whole length. If that is more, the
//   first ones are written, and the status is SINEW_SHORT_BUFFER. NULL and 0 ask for the length alone,
//   and give SINEW_OK.
// - What a call is given is copied. Only callbacks and their contexts are kept.
// - Calls that take an object as `const` may run on many threads at once. Any other overlap, as from a
//   callback, gives SINEW_BUSY. Destroying NULL does nothing.
// - A pointer to an object is a handle, and no address. Once the object is destroyed, it gives SINEW_STALE_ID.
// - Callbacks must return, on the thread that called them: no throw, no longjmp. Text is UTF-8.
// - Units are metres, seconds, kilograms and radians, with +Y up. Leave flush-to-zero off.

#ifndef SINEW_H
#define SINEW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A small number that no other live id of its kind has, for indexing your own arrays.
#define SINEW_ID_INDEX(id) ((uint32_t)(id).bits - 1u)

// The `bits` of the id with this index and generation, for choosing one.
#define SINEW_ID_BITS(index, generation) ((uint64_t)(generation) << 32 | ((uint32_t)(index) + 1u))

// The release that this header is of, as `major * 1000000 + minor * 1000 + patch`.
#define SINEW_VERSION 1000

// In place of an index, where there is none.
#define SINEW_NO_INDEX 4294967295

// In place of a kind of area: what is in the way, and is never stood on.
#define SINEW_UNWALKABLE 255

// The frames in a page of a streamed sound.
#define SINEW_PAGE_FRAMES 16384

// The default channels. On every channel a message arrives whole, and at most once.
#define SINEW_CHANNEL_UNRELIABLE 0

#define SINEW_CHANNEL_NEWEST_ONLY 1

#define SINEW_CHANNEL_UNORDERED 2

#define SINEW_CHANNEL_ORDERED 3

// In place of a client's id, where there is none. No token is made for it.
#define SINEW_NO_CLIENT 18446744073709551615ull

enum SinewShapeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_SHAPE_KIND_SPHERE,
    // Along Y. `half_height` leaves out the caps.
    SINEW_SHAPE_KIND_CAPSULE,
    SINEW_SHAPE_KIND_CUBOID,
    // Along Y.
    SINEW_SHAPE_KIND_CYLINDER,
    // With its tip toward +Y. Not for fluids.
    SINEW_SHAPE_KIND_CONE,
    // All that is below its own Y = 0.
    SINEW_SHAPE_KIND_PLANE,
    // All of space. Only for fluids.
    SINEW_SHAPE_KIND_EVERYWHERE,
    SINEW_SHAPE_KIND_GEOMETRY,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewShapeKind SinewShapeKind;
#else
typedef uint32_t SinewShapeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a call went. Later releases may add errors.
enum SinewStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_OK,
    // A pointer that is needed is null.
    SINEW_NULL_POINTER,
    // A value is NaN, out of range, no member of its enum, the name of nothing, or an object of another type.
    SINEW_INVALID,
    // What an id named has been removed, or an object has been destroyed; or it never was.
    SINEW_STALE_ID,
    // The list is longer than the buffer, which has its first items.
    SINEW_SHORT_BUFFER,
    // Another call is using the object: on another thread, or round this callback.
    SINEW_BUSY,
    // The bytes are not such a file, are damaged, or come from a later release.
    SINEW_BAD_FILE,
    // A queue or a table has no room now.
    SINEW_FULL,
    // The operating system refused.
    SINEW_SYSTEM_ERROR,
    // A fault in Sinew. An object that was being changed gives this from now on, and can be destroyed.
    SINEW_PANIC,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewStatus SinewStatus;
#else
typedef uint32_t SinewStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewBuildMethod
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The best trees.
    SINEW_BUILD_METHOD_BINNED_SAH,
    // The fastest build.
    SINEW_BUILD_METHOD_MORTON,
    SINEW_BUILD_METHOD_INSERTION,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewBuildMethod SinewBuildMethod;
#else
typedef uint32_t SinewBuildMethod;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How two materials' numbers make one. Of two rules, the later wins.
enum SinewCombine
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The geometric mean of frictions, and the greater restitution.
    SINEW_COMBINE_USUAL,
    SINEW_COMBINE_GEOMETRIC_MEAN,
    SINEW_COMBINE_MEAN,
    SINEW_COMBINE_MIN,
    SINEW_COMBINE_PRODUCT,
    SINEW_COMBINE_MAX,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewCombine SinewCombine;
#else
typedef uint32_t SinewCombine;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewResponse
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_RESPONSE_SOLID,
    // It holds up what lands on it from its own +Y, and lets all else pass.
    SINEW_RESPONSE_ONE_WAY,
    // It tells what enters and leaves, and has no mass.
    SINEW_RESPONSE_SENSOR,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewResponse SinewResponse;
#else
typedef uint32_t SinewResponse;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewBodyKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Gravity, forces, contacts and joints move it.
    SINEW_BODY_KIND_DYNAMIC,
    // Only its velocity or its target moves it. It pushes dynamic bodies aside.
    SINEW_BODY_KIND_KINEMATIC,
    SINEW_BODY_KIND_STATIC,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewBodyKind SinewBodyKind;
#else
typedef uint32_t SinewBodyKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewFreedom
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_FREEDOM_FREE,
    SINEW_FREEDOM_LOCKED,
    // It stays from `min` to `max`.
    SINEW_FREEDOM_LIMITED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewFreedom SinewFreedom;
#else
typedef uint32_t SinewFreedom;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewValueKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Nothing is there. When asking for a value, it means whatever is.
    SINEW_VALUE_KIND_NONE,
    SINEW_VALUE_KIND_BOOL,
    SINEW_VALUE_KIND_INTEGER,
    SINEW_VALUE_KIND_NUMBER,
    SINEW_VALUE_KIND_VECTOR,
    SINEW_VALUE_KIND_ENTITY,
    SINEW_VALUE_KIND_TEXT,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewValueKind SinewValueKind;
#else
typedef uint32_t SinewValueKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewNodeStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_NODE_STATUS_FAILURE,
    SINEW_NODE_STATUS_SUCCESS,
    SINEW_NODE_STATUS_RUNNING,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewNodeStatus SinewNodeStatus;
#else
typedef uint32_t SinewNodeStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewOutcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_OUTCOME_FAILURE,
    SINEW_OUTCOME_SUCCESS,
    SINEW_OUTCOME_ABORTED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewOutcome SinewOutcome;
#else
typedef uint32_t SinewOutcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewVolumeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Of `radius` and `height`, standing on the pose's position.
    SINEW_VOLUME_KIND_CYLINDER,
    // Of `half_extents`, round the pose.
    SINEW_VOLUME_KIND_CUBOID,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewVolumeKind SinewVolumeKind;
#else
typedef uint32_t SinewVolumeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewSearchStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_SEARCH_STATUS_UNREACHABLE,
    // Its budget ran out. Run it again.
    SINEW_SEARCH_STATUS_SEARCHING,
    SINEW_SEARCH_STATUS_FOUND,
    // The goal is out of reach, and the path ends as near as it can.
    SINEW_SEARCH_STATUS_PARTIAL,
    // It has a route, which may not be the shortest.
    SINEW_SEARCH_STATUS_OUT_OF_ROOM,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewSearchStatus SinewSearchStatus;
#else
typedef uint32_t SinewSearchStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewCrowdEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_CROWD_EVENT_KIND_ARRIVED,
    SINEW_CROWD_EVENT_KIND_BLOCKED,
    // It set out over `link`, to `position`.
    SINEW_CROWD_EVENT_KIND_ENTERED_LINK,
    SINEW_CROWD_EVENT_KIND_LEFT_LINK,
    SINEW_CROWD_EVENT_KIND_OFF_MESH,
    // It has got nowhere for the crowd's `patience`, and goes on trying.
    SINEW_CROWD_EVENT_KIND_STUCK,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewCrowdEventKind SinewCrowdEventKind;
#else
typedef uint32_t SinewCrowdEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewCrowdAgentState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_CROWD_AGENT_STATE_IDLE,
    SINEW_CROWD_AGENT_STATE_WALKING,
    SINEW_CROWD_AGENT_STATE_ON_LINK,
    // It is as near to its goal as it can get.
    SINEW_CROWD_AGENT_STATE_BLOCKED,
    SINEW_CROWD_AGENT_STATE_OFF_MESH,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewCrowdAgentState SinewCrowdAgentState;
#else
typedef uint32_t SinewCrowdAgentState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewNeighbors
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A diagonal step needs both cells beside it open.
    SINEW_NEIGHBORS_EIGHT,
    SINEW_NEIGHBORS_FOUR,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewNeighbors SinewNeighbors;
#else
typedef uint32_t SinewNeighbors;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewWallKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_WALL_KIND_FREE_SLIP,
    SINEW_WALL_KIND_NO_SLIP,
    // It drags the air along it, and blows or sucks across it.
    SINEW_WALL_KIND_MOVING,
    // The air leaves freely, and clean air comes in with the wind.
    SINEW_WALL_KIND_OPEN,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewWallKind SinewWallKind;
#else
typedef uint32_t SinewWallKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewAdvection
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_ADVECTION_MAC_CORMACK,
    // It is faster, and smears.
    SINEW_ADVECTION_SEMI_LAGRANGIAN,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewAdvection SinewAdvection;
#else
typedef uint32_t SinewAdvection;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewEffectKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Adds `strength` units a second to `field`.
    SINEW_EFFECT_KIND_EMITTER,
    // Draws the air toward `velocity`, at the rate `strength`.
    SINEW_EFFECT_KIND_WIND,
    // Adds `velocity` in the next step, and is then removed.
    SINEW_EFFECT_KIND_IMPULSE,
    // Spins the air about its own Y axis, with the acceleration `strength`.
    SINEW_EFFECT_KIND_VORTEX,
    // Pulls the air that holds `field`, with the acceleration `strength` for each unit.
    SINEW_EFFECT_KIND_ATTRACTOR,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewEffectKind SinewEffectKind;
#else
typedef uint32_t SinewEffectKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewMatterModel
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_MATTER_MODEL_LIQUID,
    SINEW_MATTER_MODEL_ELASTIC,
    SINEW_MATTER_MODEL_SNOW,
    SINEW_MATTER_MODEL_SAND,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewMatterModel SinewMatterModel;
#else
typedef uint32_t SinewMatterModel;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewLayout
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_LAYOUT_STEREO,
    // Two ears, on headphones.
    SINEW_LAYOUT_BINAURAL,
    // Left, right, centre, low frequencies, and the back pair.
    SINEW_LAYOUT_SURROUND51,
    // Those, and the side pair.
    SINEW_LAYOUT_SURROUND71,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewLayout SinewLayout;
#else
typedef uint32_t SinewLayout;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewResampling
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_RESAMPLING_SINC,
    SINEW_RESAMPLING_FAST,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewResampling SinewResampling;
#else
typedef uint32_t SinewResampling;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which voice gives way at a limit.
enum SinewSteal
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_STEAL_QUIETEST,
    SINEW_STEAL_OLDEST,
    SINEW_STEAL_FARTHEST,
    SINEW_STEAL_REFUSE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewSteal SinewSteal;
#else
typedef uint32_t SinewSteal;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewNoticeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // There are no more.
    SINEW_NOTICE_KIND_NONE,
    // `voice` is over. Each gives one such notice.
    SINEW_NOTICE_KIND_ENDED,
    // `sound` is neither loaded nor expected, and was played as silence.
    SINEW_NOTICE_KIND_MISSING_SOUND,
    // `sound` needs `sinew_audio_supply_page` for `page`.
    SINEW_NOTICE_KIND_PAGE_WANTED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewNoticeKind SinewNoticeKind;
#else
typedef uint32_t SinewNoticeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewEnding
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_ENDING_FINISHED,
    SINEW_ENDING_STOPPED,
    SINEW_ENDING_STOLEN,
    SINEW_ENDING_REFUSED,
    SINEW_ENDING_EVENT_REMOVED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewEnding SinewEnding;
#else
typedef uint32_t SinewEnding;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewEasing
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_EASING_LINEAR,
    // Slow at both ends.
    SINEW_EASING_SMOOTH,
    // For a crossfade between unrelated sounds.
    SINEW_EASING_EQUAL_POWER,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewEasing SinewEasing;
#else
typedef uint32_t SinewEasing;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewDirectivityKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_DIRECTIVITY_KIND_OMNI,
    SINEW_DIRECTIVITY_KIND_CARDIOID,
    // Full within `inner` radians of its axis, and fading to the gains `bands` at `outer`.
    SINEW_DIRECTIVITY_KIND_CONE,
    // `bands` has a pattern for each: 0 is omni, 0.5 a cardioid, and 1 a figure of eight.
    SINEW_DIRECTIVITY_KIND_BY_BAND,
    // About that of a person who speaks.
    SINEW_DIRECTIVITY_KIND_VOICE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewDirectivityKind SinewDirectivityKind;
#else
typedef uint32_t SinewDirectivityKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewAddressKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A number of a transport's choosing.
    SINEW_ADDRESS_KIND_ID,
    SINEW_ADDRESS_KIND_IPV4,
    SINEW_ADDRESS_KIND_IPV6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewAddressKind SinewAddressKind;
#else
typedef uint32_t SinewAddressKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewDelivery
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_DELIVERY_UNRELIABLE,
    // It may be lost, and is dropped if a later one came first.
    SINEW_DELIVERY_NEWEST_ONLY,
    SINEW_DELIVERY_RELIABLE_UNORDERED,
    SINEW_DELIVERY_RELIABLE_ORDERED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewDelivery SinewDelivery;
#else
typedef uint32_t SinewDelivery;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewTransportStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_TRANSPORT_STATUS_OK,
    // There is nothing to receive; or no room to send, as while it connects.
    SINEW_TRANSPORT_STATUS_WAIT,
    // It failed this time. So counts any number that is none of these.
    SINEW_TRANSPORT_STATUS_FAILED,
    // The peer at the address has gone.
    SINEW_TRANSPORT_STATUS_GONE,
    // It will never work again.
    SINEW_TRANSPORT_STATUS_CLOSED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewTransportStatus SinewTransportStatus;
#else
typedef uint32_t SinewTransportStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewLinkEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // There are no more.
    SINEW_LINK_EVENT_KIND_NONE,
    SINEW_LINK_EVENT_KIND_CONNECTED,
    SINEW_LINK_EVENT_KIND_MESSAGE,
    // The connection has dropped. Reliable messages can still be queued.
    SINEW_LINK_EVENT_KIND_SUSPENDED,
    // It goes on, with no reliable message lost or repeated.
    SINEW_LINK_EVENT_KIND_RESUMED,
    SINEW_LINK_EVENT_KIND_DISCONNECTED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewLinkEventKind SinewLinkEventKind;
#else
typedef uint32_t SinewLinkEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a session ended, or never began.
enum SinewReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_REASON_NONE,
    // The client left, with a `code` of the game's.
    SINEW_REASON_LEFT,
    // The server sent it away, with a `code`.
    SINEW_REASON_KICKED,
    SINEW_REASON_STOPPED,
    // The same client connected again, with a newer token.
    SINEW_REASON_REPLACED,
    SINEW_REASON_TIMED_OUT,
    SINEW_REASON_SESSION_GONE,
    // The server is full, or refused the token.
    SINEW_REASON_DENIED,
    SINEW_REASON_UNREACHABLE,
    SINEW_REASON_TOKEN_EXPIRED,
    // The server has another version, which is `code`.
    SINEW_REASON_VERSION,
    // The two ends have different channels.
    SINEW_REASON_INCOMPATIBLE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewReason SinewReason;
#else
typedef uint32_t SinewReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewLinkState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_LINK_STATE_CONNECTING,
    SINEW_LINK_STATE_CONNECTED,
    SINEW_LINK_STATE_RESUMING,
    SINEW_LINK_STATE_DISCONNECTED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewLinkState SinewLinkState;
#else
typedef uint32_t SinewLinkState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewFieldType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_FIELD_TYPE_BOOL,
    SINEW_FIELD_TYPE_UINT8,
    SINEW_FIELD_TYPE_UINT16,
    SINEW_FIELD_TYPE_UINT32,
    SINEW_FIELD_TYPE_INT8,
    SINEW_FIELD_TYPE_INT16,
    SINEW_FIELD_TYPE_INT32,
    // A `SinewNetId`, which may be zero.
    SINEW_FIELD_TYPE_NET_ID,
    SINEW_FIELD_TYPE_FLOAT,
    SINEW_FIELD_TYPE_DOUBLE,
    SINEW_FIELD_TYPE_VEC3,
    SINEW_FIELD_TYPE_DVEC3,
    SINEW_FIELD_TYPE_ROTATION,
    // An array of `char`, with a zero at the end of its text. It is cut where it is not UTF-8.
    SINEW_FIELD_TYPE_TEXT,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewFieldType SinewFieldType;
#else
typedef uint32_t SinewFieldType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewTypeUse
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Part of an entity's state, of up to 64 numbers.
    SINEW_TYPE_USE_COMPONENT,
    // What a player wants of an entity, until it is replaced. This and the next two have up to 16 numbers.
    SINEW_TYPE_USE_INPUT,
    // What an entity does once.
    SINEW_TYPE_USE_ACTION,
    // A sound or a flash that a step gives off.
    SINEW_TYPE_USE_EFFECT,
    // Anything outside the simulation, either way, of up to 512 numbers.
    SINEW_TYPE_USE_MESSAGE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewTypeUse SinewTypeUse;
#else
typedef uint32_t SinewTypeUse;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a client treats an entity.
enum SinewRole
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It is not in the simulation, and is shown a little behind the server.
    SINEW_ROLE_INTERPOLATED,
    // It is simulated, ahead of the server.
    SINEW_ROLE_PREDICTED,
    // It is in the simulation only to be in the way, and should keep its velocity whatever meets it.
    SINEW_ROLE_PINNED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewRole SinewRole;
#else
typedef uint32_t SinewRole;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewGameEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // There are no more.
    SINEW_GAME_EVENT_KIND_NONE,
    // On a server: `client` has loaded the level.
    SINEW_GAME_EVENT_KIND_JOINED,
    // The session, or on a server that of `client`, is over for a `reason`.
    SINEW_GAME_EVENT_KIND_DISCONNECTED,
    // This end is dropping the other, or on a server `client`, for a `fault`.
    SINEW_GAME_EVENT_KIND_DROPPED,
    // It has a value. On a server, it is from `client`.
    SINEW_GAME_EVENT_KIND_MESSAGE,
    // `entity` gives one off in `tick`. It has a value, and a `serial`.
    SINEW_GAME_EVENT_KIND_EFFECT,
    // The effect with that `serial` did not happen after all.
    SINEW_GAME_EVENT_KIND_WITHDRAWN,
    // On a client, as are all that follow: a level is loaded, and has no entities yet.
    SINEW_GAME_EVENT_KIND_LEVEL,
    // A full state has arrived.
    SINEW_GAME_EVENT_KIND_SYNCED,
    SINEW_GAME_EVENT_KIND_SPAWNED,
    SINEW_GAME_EVENT_KIND_DESPAWNED,
    // `entity` has gone out of scope.
    SINEW_GAME_EVENT_KIND_HIDDEN,
    // The spawn that was `predicted` goes on as `entity`.
    SINEW_GAME_EVENT_KIND_MERGED,
    SINEW_GAME_EVENT_KIND_OWNER_CHANGED,
    // The server has carried out another's action for `entity` in `tick`. It has a value.
    SINEW_GAME_EVENT_KIND_ACTION,
    // It has rewound to `tick`, for `entity` and perhaps a `type_index`, which moved something by `distance`.
    SINEW_GAME_EVENT_KIND_CORRECTED,
    // The server has not declared `type_index` in the same way, or has more types.
    SINEW_GAME_EVENT_KIND_MISMATCH,
    SINEW_GAME_EVENT_KIND_SUSPENDED,
    SINEW_GAME_EVENT_KIND_RESUMED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewGameEventKind SinewGameEventKind;
#else
typedef uint32_t SinewGameEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why one end dropped the other.
enum SinewFault
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SINEW_FAULT_NONE,
    // They have declared different types.
    SINEW_FAULT_REGISTRY,
    SINEW_FAULT_MALFORMED,
    SINEW_FAULT_FORBIDDEN,
    SINEW_FAULT_FLOODING,
    // It did not read its reliable messages.
    SINEW_FAULT_OVERWHELMED,
    // The client's simulation refused the level.
    SINEW_FAULT_LEVEL,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewFault SinewFault;
#else
typedef uint32_t SinewFault;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum SinewPredicts
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Its own entities, and their surroundings.
    SINEW_PREDICTS_OWN,
    SINEW_PREDICTS_NOTHING,
    // Every other player's in its scope too.
    SINEW_PREDICTS_PLAYERS,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewPredicts SinewPredicts;
#else
typedef uint32_t SinewPredicts;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Occluders, zones, a medium and baked probes. Any number of listeners and threads can read one.
typedef struct SinewAcousticScene SinewAcousticScene;

// Agents on any trees, with their blackboards. It is busy during its leaves, which use their `SinewCall`.
// Destroying it runs no exits.
typedef struct SinewAgents SinewAgents;

typedef struct SinewAgentsSnapshot SinewAgentsSnapshot;

// Plays events and sets the mix, on the game's thread. Its calls reach the mixer at `sinew_audio_update`.
typedef struct SinewAudio SinewAudio;

// A checked tree, joined to your leaves. Agents share it, so it can be destroyed once they are added.
typedef struct SinewBehaviorTree SinewBehaviorTree;

// One run of a leaf or a scorer. It is good only during that callback. A scorer's can only be read.
typedef struct SinewCall SinewCall;

// Agents on one navmesh, which is lent to each call and may change between them.
typedef struct SinewCrowd SinewCrowd;

// Boxes that come, go and move. Queries know each by a value of yours, which should be its own.
typedef struct SinewDynamicTree SinewDynamicTree;

// The cheapest way from every cell to the nearest of some goals.
typedef struct SinewFlowField SinewFlowField;

// One player's view of a server's game. In each frame: set inputs, update, read events, and draw what is shown.
typedef struct SinewGameClient SinewGameClient;

// Runs a simulation, and keeps its clients in step. It takes all the events of the link that it is given, and
// needs that link's default channels.
typedef struct SinewGameServer SinewGameServer;

// A hull, a mesh or a heightfield for physics, or a distance field for fluids. It never changes. What is
// made with it shares its data, so it can be destroyed as soon as that is added.
typedef struct SinewGeometry SinewGeometry;

// A rectangle of cells with costs, of which `INFINITY` is a wall, and the obstacles on them.
typedef struct SinewGrid SinewGrid;

// Finds cheapest paths, and holds the last. Keep one for each thread.
typedef struct SinewGridSearch SinewGridSearch;

// All that comes from a source to a listener, over time.
typedef struct SinewImpulseResponse SinewImpulseResponse;

// Mints tokens for the servers that share its private key.
typedef struct SinewIssuer SinewIssuer;

// One player's session. In each tick: poll, read its events, send and flush. `now` may count from any time.
typedef struct SinewLinkClient SinewLinkClient;

// Sessions with many clients, each named by the id in its token. In each tick: poll, read its events, send
// and flush. Every `now` is in microseconds, and with a private key must count from the Unix epoch.
typedef struct SinewLinkServer SinewLinkServer;

// Follows what one listener hears of many sources, and of its room.
typedef struct SinewListener SinewListener;

// Particles of water, sand, snow and jelly, in a box.
typedef struct SinewMatter SinewMatter;

typedef struct SinewMatterSnapshot SinewMatterSnapshot;

// Finds routes, and holds the last. Keep one for each thread, and its memory is used again.
typedef struct SinewMeshSearch SinewMeshSearch;

// Renders, on any thread. It never waits, allocates or frees.
typedef struct SinewMixer SinewMixer;

// A level's triangles and volumes, and the tiles that have changed since they were baked.
typedef struct SinewNavBaker SinewNavBaker;

// Where an agent's feet can be, on any number of floors.
typedef struct SinewNavMesh SinewNavMesh;

// What a bake finds in a scene's static occluders. A scene shares it, so it can be destroyed once added.
typedef struct SinewProbeField SinewProbeField;

// Your leaves, scorers and constants, by name. Trees keep what they use of it, so it can then be destroyed.
typedef struct SinewRegistry SinewRegistry;

// A box of air that carries any number of fields, such as heat and soot.
typedef struct SinewSmoke SinewSmoke;

typedef struct SinewSmokeSnapshot SinewSmokeSnapshot;

// The server's state of one entity. It is good only during `write`.
typedef struct SinewStateReader SinewStateReader;

// Takes the components of one entity. It is good only during `read`.
typedef struct SinewStateWriter SinewStateWriter;

// The entities that one client is to predict, beginning with its own. It is good only during `surroundings`.
typedef struct SinewSurroundings SinewSurroundings;

// A network inside one process, with faults if you wish. It joins clients to one server.
typedef struct SinewSwitch SinewSwitch;

// One tick of a simulation. It is good only during `step`. Its calls pass over an entity that is gone, as one
// may be in a replay.
typedef struct SinewTick SinewTick;

// Triangles that never move, for rays and other queries. A single query with no filter takes no lock, so that
// threads share it for free: do not destroy it on another thread during one.
typedef struct SinewTree SinewTree;

// Bodies, colliders, joints, characters and vehicles.
typedef struct SinewWorld SinewWorld;

// A world at one moment. It can be restored any number of times, into any world.
typedef struct SinewWorldSnapshot SinewWorldSnapshot;

// A quaternion. No rotation is `{0, 0, 0, 1}`.
typedef struct {
    float x;
    float y;
    float z;
    float w;
} SinewRotation;

// A direction, a velocity, or an offset from something near.
typedef struct {
    float x;
    float y;
    float z;
} SinewVec3;

// A position in the world.
typedef struct {
    double x;
    double y;
    double z;
} SinewDVec3;

// A position and a rotation in the world.
typedef struct {
    SinewDVec3 position;
    SinewRotation rotation;
} SinewPose;

// A shape, as `sinew_sphere` and the like make one. It is checked where it is used.
typedef struct {
    SinewShapeKind kind;
    float radius;
    float half_height;
    SinewVec3 half_extents;
    const SinewGeometry *geometry;
    uint32_t reserved[4];
} SinewShape;

// Triangles that share vertices.
typedef struct {
    const SinewVec3 *vertices;
    size_t vertex_count;
    // Three for each triangle, anticlockwise from its front.
    const uint32_t *indices;
    size_t triangle_count;
} SinewTriangles;

// Work for another thread.
typedef void (*SinewTask)(void *argument);

// Your job system. Wherever one is asked for, NULL does all the work on the calling thread.
// No result depends on how many threads there are, or on when they run.
typedef struct {
    void *context;
    // How many threads may work at once, the calling one included. Over 64 count as 64.
    uint32_t threads;
    // Has another thread call `task(argument)` exactly once, and gives true; or gives false if there is no
    // thread to spare. Nothing waits for a task to start: one that runs late, even after the world
    // is destroyed, only frees its argument. It is called on the calling thread. If it runs the task itself,
    // the call only loses time.
    bool (*submit)(void *context, SinewTask task, void *argument);
    // Called over and over while a task that has started is late. NULL yields to the operating system.
    // Like every callback, it must return on the thread that called it.
    void (*wait)(void *context);
    uint32_t reserved[8];
} SinewJobs;

// Heights on a grid, whose columns run along X and rows along Z.
typedef struct {
    SinewDVec3 origin;
    // The samples along X and along Z.
    uint32_t size[2];
    // The metres between them: 1.
    float spacing[2];
    // One for each sample, row after row.
    const float *heights;
    // NULL, or one for each cell. There is one fewer each way than there are samples.
    const bool *holes;
    // NULL, or an index into a collider's `triangle_materials` for each cell.
    const uint16_t *materials;
    uint64_t reserved[8];
} SinewHeightfieldDef;

typedef struct {
    SinewTriangles triangles;
    SinewBuildMethod method;
    // The most triangles in a leaf, held to 1 to 63: 8.
    uint32_t leaf_size;
    // Whether nodes take half the memory, and are slower.
    bool is_quantized;
    uint64_t reserved[8];
} SinewTreeDef;

// A box along the axes.
typedef struct {
    SinewVec3 min;
    SinewVec3 max;
} SinewAabb;

// A ray in a tree's own frame. Distances count in lengths of `direction`.
typedef struct {
    SinewVec3 origin;
    SinewVec3 direction;
    // It may be `INFINITY`.
    float max_distance;
} SinewRay;

// Says which triangles or leaves count. Wherever one is asked for, NULL takes them all.
typedef struct {
    void *context;
    // It may start other queries.
    bool (*accepts)(void *context, uint32_t index);
    uint32_t reserved[4];
} SinewTreeFilter;

// What a query found in a tree. All of it is zero if it found nothing.
typedef struct {
    bool found;
    // The triangle's index, or the leaf's value.
    uint32_t index;
    // Along a ray or from a point. For a box, it is the share of the travel.
    float distance;
    // On the ray, the nearest point, or the middle of the box where it stops.
    SinewVec3 position;
    // That of a triangle's front. It is zero in a dynamic tree.
    SinewVec3 normal;
    uint32_t reserved[3];
} SinewTreeHit;

// One line of a debug drawing.
typedef struct {
    SinewDVec3 from;
    SinewDVec3 to;
    // `0xRRGGBB`, in sRGB.
    uint32_t color;
} SinewLine;

typedef struct {
    uint64_t bits;
} SinewLeafId;

// The values of two leaves, the lower first.
typedef struct {
    uint32_t values[2];
} SinewLeafPair;

typedef struct {
    // 9.81 down.
    SinewVec3 gravity;
    // Whether bodies at rest fall asleep: true.
    bool sleep;
    // How slow is at rest, and for how long: 0.05 m/s and 0.5 s.
    float sleep_speed;
    float sleep_delay;
    // Colliders that meet faster make a hit event: 1 m/s.
    float hit_speed;
    // More hold taller stacks and longer chains: 4.
    uint32_t substeps;
    // A contact's stiffness and damping: 120 and 10.
    float contact_hertz;
    float contact_damping_ratio;
    // How fast overlap is undone: 3 m/s.
    float max_push_speed;
    // Nothing bounces more slowly: 1 m/s.
    float bounce_threshold;
    uint64_t reserved[8];
} SinewWorldSettings;

// How much a world holds.
typedef struct {
    size_t bodies;
    size_t awake_bodies;
    size_t colliders;
    size_t contacts;
    size_t joints;
    size_t characters;
    size_t vehicles;
    uint32_t reserved[16];
} SinewWorldCounts;

// A rotation, and then a short translation.
typedef struct {
    SinewVec3 translation;
    SinewRotation rotation;
} SinewTransform;

typedef struct {
    // A collider's default is 0.6.
    float friction;
    // From 0 to 1.
    float restitution;
    SinewCombine friction_rule;
    SinewCombine restitution_rule;
    // Your own, to pick a sound or a decal by.
    uint32_t tag;
    uint32_t reserved[3];
} SinewMaterial;

// Two colliders meet if each is on a layer that the other's mask has.
typedef struct {
    // A collider's default is the first alone.
    uint32_t layers;
    // A collider's default is all.
    uint32_t mask;
    uint32_t reserved[2];
} SinewFilter;

typedef struct {
    // A sphere of 0.5 m.
    SinewShape shape;
    // Where it is on the body.
    SinewTransform offset;
    // 1,000 kg/m³.
    float density;
    SinewMaterial material;
    // By the material index of a mesh's triangle or a heightfield's cell.
    const SinewMaterial *triangle_materials;
    size_t triangle_material_count;
    SinewFilter filter;
    SinewResponse response;
    // Whether `SinewHooks` are asked about its pairs.
    bool hooked;
    // How its surface slides, as a conveyor's does, along its own axes.
    SinewVec3 surface_velocity;
    uint64_t user_data;
    uint64_t reserved[8];
} SinewColliderDef;

// A character or a vehicle has its body's id.
typedef struct {
    uint64_t bits;
} SinewBodyId;

// Those that a body is made with count from zero. Each that is added later gets the next index.
typedef struct {
    SinewBodyId body;
    uint32_t index;
} SinewColliderId;

// A collider as it is now.
typedef struct {
    SinewPose pose;
    SinewTransform offset;
    // In the world, rounded outward.
    SinewAabb bounds;
    SinewMaterial material;
    SinewFilter filter;
    SinewResponse response;
    SinewVec3 surface_velocity;
    uint64_t user_data;
    uint32_t reserved[16];
} SinewColliderInfo;

// The world's axes along which a body cannot move, and about which it cannot turn.
typedef struct {
    bool linear[3];
    bool angular[3];
} SinewLocks;

// What to use in place of the mass that a body's colliders give it. All zeros overrides nothing.
typedef struct {
    // Kilograms, unless it is zero. The colliders' inertia is scaled to match.
    float mass;
    bool has_center;
    // In the body's frame.
    SinewVec3 center;
    // The tensor about the centre of mass, along the body's axes, unless it is all zeros.
    float inertia[9];
    uint32_t reserved[2];
} SinewMassOverride;

typedef struct {
    // Zero for the lowest free id. With ids of your own, peers agree in whatever order they add bodies.
    SinewBodyId id;
    // Dynamic.
    SinewBodyKind kind;
    SinewPose pose;
    SinewVec3 velocity;
    SinewVec3 angular_velocity;
    // The rates at which its velocities decay, per second.
    float linear_damping;
    float angular_damping;
    // 1.
    float gravity_scale;
    SinewLocks locks;
    // Whether it tumbles as a free body does: true.
    bool gyroscopic;
    // Whether it is swept against dynamic bodies, and not only against the others.
    bool bullet;
    // True.
    bool can_sleep;
    SinewMassOverride mass;
    const SinewColliderDef *colliders;
    size_t collider_count;
    uint64_t user_data;
    uint64_t reserved[8];
} SinewBodyDef;

// A body as it is now.
typedef struct {
    SinewBodyKind kind;
    SinewPose pose;
    SinewDVec3 center_of_mass;
    SinewVec3 velocity;
    SinewVec3 angular_velocity;
    // These two are zero unless it is dynamic.
    float mass;
    float inertia[9];
    float linear_damping;
    float angular_damping;
    float gravity_scale;
    SinewLocks locks;
    bool is_bullet;
    bool is_asleep;
    uint64_t user_data;
    uint32_t reserved[16];
} SinewBodyInfo;

// What steps change in a body.
typedef struct {
    SinewPose pose;
    SinewVec3 velocity;
    SinewVec3 angular_velocity;
    // How far it has come toward falling asleep, from 0 to 1.
    float rest;
    uint32_t reserved[5];
} SinewBodyState;

typedef struct {
    uint64_t bits;
} SinewJointId;

// One axis of a joint, in metres or in radians.
typedef struct {
    SinewFreedom freedom;
    float min;
    float max;
    bool has_spring;
    bool has_motor;
    float spring_target;
    // How often the two bodies would swing in a second, undamped.
    float spring_hertz;
    float spring_damping_ratio;
    // At a speed of zero, a motor is friction.
    float motor_speed;
    // `FLT_MAX` is no limit.
    float motor_max_force;
    uint32_t reserved[3];
} SinewJointAxis;

// How two bodies are joined. Its coordinates say where the second frame is, as the first sees it.
// The default leaves all of them free.
typedef struct {
    // As a body's. Only `sinew_joint_add` reads it.
    SinewJointId id;
    // The anchor and the basis on each body.
    SinewTransform frames[2];
    // The offsets along X, Y and Z.
    SinewJointAxis linear[3];
    // The twist about X, and the swing about Y and about Z.
    SinewJointAxis angular[3];
    // Between the anchors. It cannot be locked: limit it to one length.
    SinewJointAxis distance;
    bool has_swing_cone;
    // Half-angles about Y and about Z.
    float swing_cone[2];
    // Whether it turns toward `drive_target`, about the axes that are not locked.
    bool has_drive;
    SinewRotation drive_target;
    float drive_hertz;
    float drive_damping_ratio;
    float drive_max_torque;
    // Above either it breaks: `INFINITY`.
    float break_force;
    float break_torque;
    bool collide_connected;
    uint64_t user_data;
    uint64_t reserved[8];
} SinewJointDef;

// A joint, as the last step left it.
typedef struct {
    SinewBodyId bodies[2];
    SinewPose frames[2];
    // From the first anchor to the second, along the first frame's axes. X is a slider's place.
    SinewVec3 offset;
    float distance;
    // A hinge's angle.
    float twist;
    float swing[2];
    // What it put on the second body.
    SinewVec3 force;
    SinewVec3 torque;
    uint32_t reserved[9];
} SinewJointInfo;

typedef struct {
    SinewVec3 center;
    float radius;
} SinewBall;

// How a character moves. The defaults, which a `SinewCharacterDef` has, suit a person.
typedef struct {
    // 80 kg.
    float mass;
    // The gap that it keeps from everything: 0.01 m.
    float skin;
    // 0.35 m.
    float step_height;
    // 0.8 radians.
    float max_slope;
    // The deepest drop that it follows without leaving the ground: 0.35 m.
    float snap_distance;
    // 50 m/s² on the ground, and 10 in the air.
    float acceleration;
    float air_acceleration;
    float gravity_scale;
    // 55 m/s.
    float max_fall_speed;
    // The most with which it pushes a body: 500 N.
    float push_force;
    uint64_t reserved[8];
} SinewMovement;

typedef struct {
    // As a body's.
    SinewBodyId id;
    // Where its foot is. Its own Y axis is its up.
    SinewPose pose;
    // An upright capsule: 0.3 m, and 1.8 m from end to end.
    float radius;
    float height;
    // Up to 8, in place of the capsule.
    const SinewBall *spheres;
    size_t sphere_count;
    // How far its top comes down: 0.6 m.
    float crouch_depth;
    SinewMovement movement;
    SinewFilter filter;
    SinewMaterial material;
    // Whether `SinewHooks` are asked about all that it meets.
    bool hooked;
    uint64_t user_data;
    uint64_t reserved[8];
} SinewCharacterDef;

// What a character or a wheel is on. All of it is zero in the air.
typedef struct {
    bool found;
    SinewColliderId collider;
    // Of a mesh or a heightfield, or else `SINEW_NO_INDEX`.
    uint32_t triangle;
    SinewMaterial material;
    SinewDVec3 position;
    SinewVec3 normal;
    // Of its surface there.
    SinewVec3 velocity;
    uint32_t reserved[4];
} SinewGround;

// What a character is to do. It holds until it is replaced.
typedef struct {
    // Over the ground, along the world's axes.
    SinewVec3 velocity;
    // Radians a second, to the left.
    float turn;
    // Unless this is zero, it leaves the ground at this speed in any step that it begins there.
    float jump;
    bool crouch;
    uint32_t reserved[6];
} SinewCharacterInput;

// A character as it is now.
typedef struct {
    SinewPose pose;
    SinewVec3 velocity;
    // Over its ground: what a walk is animated by.
    SinewVec3 own_velocity;
    SinewGround ground;
    // Seconds since it last stood on ground.
    float air_time;
    bool is_crouched;
    // Whether it was left no room in the last step.
    bool is_crushed;
    SinewCharacterInput input;
    SinewMovement movement;
    uint32_t reserved[16];
} SinewCharacterInfo;

// What steps change in a character, besides its body's state.
typedef struct {
    // Its own, its ground's, and what stronger characters add.
    SinewVec3 velocity;
    SinewVec3 carried;
    SinewVec3 shove;
    float air_time;
    bool is_grounded;
    bool is_crouched;
    uint32_t reserved[9];
} SinewCharacterState;

// A wheel hangs down the body's Y axis, and rolls toward +Z. The default neither steers nor drives.
typedef struct {
    // Its centre at full compression, in the body's frame.
    SinewVec3 position;
    // 0.33 m, 0.2 m and 1.5 kg m².
    float radius;
    float width;
    float inertia;
    // How far it can drop: 0.3 m.
    float travel;
    // Its spring: 1.5 and 0.5.
    float hertz;
    float damping_ratio;
    // 1.8, which combines with the ground's.
    float friction;
    // The slip at which it has all of its grip, as a share of its speed: 0.1.
    float peak_slip;
    // As a share of its load: 0.015.
    float rolling_resistance;
    // Radians at full lock.
    float steering;
    // Its share of the engine's torque, beside the others'.
    float drive;
    // Torques: 1,500 N m and 0.
    float brake;
    float handbrake;
    uint64_t reserved[8];
} SinewWheelDef;

typedef struct {
    uint32_t wheels[2];
    // As a multiple of their softer spring's.
    float stiffness;
} SinewAntiRollBar;

// A point of an engine's curve, at full throttle.
typedef struct {
    float rpm;
    float torque;
} SinewTorquePoint;

// Wheels and an engine, for a body whose front is +Z and whose left is +X. The default suits 1,200 kg.
typedef struct {
    // With none, it has a car's four, `track` apart across and `wheelbase` apart along, and their bars.
    const SinewWheelDef *wheels;
    size_t wheel_count;
    // 1.6 m and 2.6 m.
    float track;
    float wheelbase;
    const SinewAntiRollBar *anti_roll_bars;
    size_t anti_roll_bar_count;
    // By rising rpm. With none, it goes from 140 to 230 N m.
    const SinewTorquePoint *torque;
    size_t torque_count;
    // The forward ratios. With none, it has five.
    const float *gears;
    size_t gear_count;
    float reverse;
    float final_drive;
    float idle_rpm;
    float max_rpm;
    // What the engine holds back with at `max_rpm`: 40 N m.
    float braking;
    float shift_up_rpm;
    float shift_down_rpm;
    float shift_time;
    // At 1, steered wheels all turn about one point. At 0 they stay parallel.
    float ackermann;
    // Full locks a second: 4.
    float steering_speed;
    // The air's force at 1 m/s: 0.4 N.
    float drag;
    uint64_t reserved[8];
} SinewVehicleDef;

// What a driver does. It holds until it is replaced.
typedef struct {
    // From -1 to 1. Against the way that it is going, an automatic brakes and then changes direction.
    float throttle;
    // From 0 to 1.
    float brake;
    float handbrake;
    // From -1 to 1, to the left.
    float steering;
    // Whether `gear` counts: -1 is reverse, and 0 is neutral.
    bool is_manual;
    int8_t gear;
    uint32_t reserved[7];
} SinewVehicleInput;

// A vehicle as it is now.
typedef struct {
    // Toward its front.
    float speed;
    float rpm;
    int8_t gear;
    bool is_shifting;
    uint32_t reserved[13];
} SinewVehicleInfo;

// A wheel, as the last step left it.
typedef struct {
    // Its axle is its X.
    SinewPose pose;
    float compression;
    float steering;
    // Radians a second.
    float spin;
    // Newtons with which the ground holds it up.
    float load;
    // Newtons, and metres a second: forward, and to its left.
    float traction[2];
    float slip[2];
    // Whether it squeals and leaves a mark.
    bool is_sliding;
    SinewGround ground;
    uint32_t reserved[8];
} SinewWheelInfo;

typedef struct {
    float drop;
    float spin;
    uint32_t reserved[2];
} SinewWheelState;

// What steps change in a vehicle, besides its body's state.
typedef struct {
    float steering;
    int8_t gear;
    // Seconds until that is in.
    float shifting;
    float rpm;
    // Its first eight.
    SinewWheelState wheels[8];
    uint32_t reserved[8];
} SinewVehicleState;

// A collider in an event or a callback. It may have been removed since, so your numbers come along.
typedef struct {
    SinewColliderId collider;
    uint64_t user_data;
    uint64_t body_user_data;
    uint32_t reserved[2];
} SinewParty;

// Which colliders to ask about. Wherever one is asked for, NULL is the default: all but sensors.
typedef struct {
    // Only those on one of these layers: all.
    uint32_t mask;
    bool sensors;
    bool static_only;
    // Not this body's.
    SinewBodyId without;
    void *context;
    // NULL, or the last word. It may read the world and start other queries.
    bool (*accepts)(void *context, const SinewParty *collider);
    uint64_t reserved[8];
} SinewQuery;

// What a query found. All of it is zero if it found nothing.
typedef struct {
    bool found;
    SinewColliderId collider;
    // Of a mesh or a heightfield, or else `SINEW_NO_INDEX`.
    uint32_t triangle;
    // How far a cast went; or else the gap, which is negative inside the collider.
    float distance;
    SinewDVec3 position;
    SinewVec3 normal;
    SinewMaterial material;
    uint32_t reserved[5];
} SinewHit;

typedef struct {
    SinewBodyId body;
    uint64_t user_data;
    SinewPose pose;
    uint32_t reserved[2];
} SinewMoveEvent;

typedef struct {
    // A static or kinematic body's is first; otherwise the lower id is.
    SinewParty parties[2];
    SinewMaterial materials[2];
    SinewDVec3 position;
    // From the first toward the second.
    SinewVec3 normal;
    // How fast they were coming together.
    float speed;
    uint32_t reserved[4];
} SinewContactEvent;

typedef struct {
    SinewParty parties[2];
    uint32_t reserved[4];
} SinewPartingEvent;

typedef struct {
    SinewParty sensor;
    SinewParty visitor;
    uint32_t reserved[4];
} SinewSensorEvent;

typedef struct {
    // It is now stale.
    SinewJointId joint;
    SinewBodyId bodies[2];
    SinewVec3 force;
    SinewVec3 torque;
    uint64_t user_data;
    uint32_t reserved[4];
} SinewBrokenJoint;

typedef struct {
    SinewBodyId character;
    SinewParty other;
    SinewMaterial material;
    SinewDVec3 position;
    // Toward the character.
    SinewVec3 normal;
    float speed;
    uint32_t reserved[4];
} SinewBump;

typedef struct {
    SinewDVec3 position;
    // Negative where the shapes overlap.
    float separation;
    // Along the normal, in newtons.
    float force;
} SinewContactPoint;

// Where two colliders touch, or are within about 2 cm.
typedef struct {
    SinewParty parties[2];
    SinewMaterial materials[2];
    // From the first toward the second.
    SinewVec3 normal;
    // On the second.
    SinewVec3 friction_force;
    SinewContactPoint points[4];
    uint32_t point_count;
    uint32_t reserved[5];
} SinewContact;

// A contact that is about to be solved. Change what follows `point_count`, for this step.
// A value that is NaN or out of range is passed over.
typedef struct {
    SinewParty parties[2];
    SinewContactPoint points[4];
    uint32_t point_count;
    // From the first toward the second.
    SinewVec3 normal;
    float friction;
    float restitution;
    // How far the shapes may sink in, as into snow.
    float sink;
    // Whether `surface_velocity` replaces how the first surface slides past the second.
    bool has_surface_velocity;
    SinewVec3 surface_velocity;
    bool discard;
    // Lets the two pass through one another until they have parted.
    bool pass_through;
    uint32_t reserved[8];
} SinewContactEdit;

// Asked about each awake pair that is near enough to touch, if either collider is `hooked`: from any thread
// of the step, in any order. The world is busy meanwhile. Either function may be NULL.
typedef struct {
    void *context;
    // Whether the two may touch, or the first, if it is a sensor, may sense the second.
    bool (*filter_pair)(void *context, const SinewParty *a, const SinewParty *b);
    void (*edit_contact)(void *context, SinewContactEdit *contact);
    uint32_t reserved[8];
} SinewHooks;

// Text that is lent, and does not end in a zero. Print it with `"%.*s", (int)size, bytes`.
typedef struct {
    const char *bytes;
    size_t size;
} SinewText;

// Only the field that `kind` names counts. A text that is read holds until its blackboard's owner next changes.
typedef struct {
    SinewValueKind kind;
    bool boolean;
    int64_t integer;
    double number;
    SinewDVec3 vector;
    uint64_t entity;
    SinewText text;
    uint32_t reserved[4];
} SinewValue;

typedef struct {
    uint64_t bits;
} SinewAgentId;

typedef struct {
    SinewAgentId agent;
    uint64_t entity;
    // The length of this tick, and the sum of the agent's ticks with this one.
    float seconds;
    double time;
    uint32_t reserved[8];
} SinewCallInfo;

// What a leaf's functions are given.
typedef struct {
    SinewCall *call;
    // That of its `SinewLeafDef`.
    void *leaf_context;
    // What was given to the tick.
    void *context;
    // The agent's `state_size` bytes, aligned to 8, and zero at each entry.
    void *state;
    uint32_t reserved[8];
} SinewLeafCall;

// An action or a condition. Its functions run on the thread that ticks.
typedef struct {
    void *context;
    // Up to 256 bytes for each agent. They are rewound, hashed and saved, so keep pointers out.
    size_t state_size;
    // NULL, or called before the first tick of each run.
    void (*enter)(const SinewLeafCall *leaf);
    // Called in each tick until it gives a result. A number that is no status is a failure.
    SinewNodeStatus (*tick)(const SinewLeafCall *leaf);
    // NULL, or called once for each entry.
    void (*exit)(const SinewLeafCall *leaf, SinewOutcome outcome);
    uint64_t reserved[8];
} SinewLeafDef;

// An event that a tree has sent.
typedef struct {
    SinewAgentId sender;
    uint64_t entity;
    // It holds until the agents next change.
    SinewText name;
    uint32_t reserved[4];
} SinewSentEvent;

typedef struct {
    uint64_t bits;
} SinewBoardId;

// The agent for which a navmesh is baked, and how finely. The defaults suit a roomy level.
typedef struct {
    // 0.6 m, 2 m, 0.9 m and 45 degrees, in radians.
    float radius;
    float height;
    float step;
    float slope;
    // 0.3 m. Half the radius is good.
    float cell_size;
    // Along a tile's side: 64.
    uint32_t tile_cells;
    // Smaller islands are left out: 1 m².
    float least_area;
    // Whether ground inside closed shapes is left out: true.
    bool fills_solids;
    // Whether triangles that face down are floors too.
    bool is_two_sided;
    uint64_t reserved[8];
} SinewNavBakeSettings;

// An obstacle, or a kind of area.
typedef struct {
    SinewVolumeKind kind;
    SinewPose pose;
    float radius;
    float height;
    SinewVec3 half_extents;
    // `SINEW_UNWALKABLE`, which makes it an obstacle.
    uint8_t area;
    uint64_t reserved[8];
} SinewVolumeDef;

// Any triangles. They may cross, repeat and leave gaps.
typedef struct {
    // What the vertices are measured from.
    SinewDVec3 origin;
    SinewTriangles triangles;
    // NULL, or for each triangle a kind of area from 0 to 31, or `SINEW_UNWALKABLE`.
    const uint8_t *areas;
    uint32_t reserved[4];
} SinewSoup;

typedef struct {
    uint64_t bits;
} SinewSoupId;

typedef struct {
    uint64_t bits;
} SinewVolumeId;

// What a metre costs in each kind of area. `INFINITY` closes one. Wherever this is asked for, NULL is all 1.
typedef struct {
    float costs[32];
} SinewAreas;

// A jump, a ladder or a door.
typedef struct {
    SinewDVec3 from;
    SinewDVec3 to;
    // How far each end may be from the mesh: 1 m.
    float reach;
    // Both are true.
    bool is_two_way;
    bool is_open;
    uint8_t area;
    // What it costs besides its length.
    float toll;
    uint64_t user_data;
    uint64_t reserved[8];
} SinewNavLinkDef;

// A point on a navmesh, as a query gave it. It goes stale when its tile changes.
typedef struct {
    SinewDVec3 position;
    // Which polygon it is in. That tells one floor from another.
    uint8_t polygon[32];
} SinewNavPlace;

// Where a straight walk ended.
typedef struct {
    SinewNavPlace place;
    // How much of the way it went, from 0 to 1.
    double fraction;
    // The normal of the wall that stopped it, or zero.
    SinewVec3 wall;
    uint32_t reserved[5];
} SinewNavHit;

typedef struct {
    uint64_t bits;
} SinewNavLinkId;

typedef struct {
    SinewNavPlace from;
    SinewNavPlace to;
    const SinewAreas *areas;
    // Whether to find the shortest route, which heeds closed areas and no other costs, or a cheap one fast.
    bool shortest;
    // Whether a goal out of reach gives a route to the nearest place.
    bool partial;
    uint32_t reserved[8];
} SinewRouteRequest;

typedef struct {
    SinewNavPlace place;
    // What leads from here to the next, or zero if that is walked.
    SinewNavLinkId link;
    uint32_t reserved[2];
} SinewWaypoint;

typedef struct {
    // How far ahead agents avoid collisions: 1 s.
    float horizon;
    // The widest gap across which they notice each other: 3 m.
    float sight;
    // How near to its goal one has arrived: 0.1 m.
    float arrival;
    // The nodes of search in a step, after which agents wait for the next: 10,000.
    uint32_t budget;
    // How long one may get nowhere before it is stuck: 5 s.
    float patience;
    uint64_t reserved[8];
} SinewCrowdSettings;

typedef struct {
    // 0.6 m, 2 m, 3.5 m/s and 20 m/s².
    float radius;
    float height;
    float max_speed;
    float acceleration;
    SinewAreas areas;
    // Whether the crowd moves it: true. If not, move it by its velocity, and call `sinew_crowd_set_position`.
    bool is_moved;
    uint64_t user_data;
    uint64_t reserved[8];
} SinewCrowdAgentDef;

typedef struct {
    uint64_t bits;
} SinewCrowdAgentId;

typedef struct {
    SinewCrowdEventKind kind;
    SinewCrowdAgentId agent;
    SinewNavLinkId link;
    SinewDVec3 position;
    uint32_t reserved[4];
} SinewCrowdEvent;

typedef struct {
    SinewCrowdAgentId agent;
    SinewCrowdAgentState state;
    // The one that it is on, or zero.
    SinewNavLinkId link;
    // Of its feet.
    SinewDVec3 position;
    // What it wants.
    SinewVec3 velocity;
    uint64_t user_data;
    uint32_t reserved[8];
} SinewCrowdAgentInfo;

// A column and a row.
typedef struct {
    int32_t x;
    int32_t y;
} SinewCell;

typedef struct {
    uint64_t bits;
} SinewObstacleId;

typedef struct {
    SinewCell from;
    SinewCell to;
    SinewNeighbors neighbors;
    // Whether a goal out of reach gives a path to the nearest cell.
    bool partial;
    uint32_t reserved[6];
} SinewGridRequest;

// One cell of a flow field.
typedef struct {
    // Of reaching the nearest goal, or `INFINITY`.
    double cost;
    // The cell to step to. It is the same cell at a goal, and where there is no way.
    SinewCell next;
} SinewFlow;

// Something that a fluid cannot enter. Each step moves it on by its velocities, which alone push the fluid.
typedef struct {
    SinewPose pose;
    SinewVec3 velocity;
    SinewVec3 angular_velocity;
    // Against matter: 0.5.
    float friction;
    // Unless this is zero, it falls and gives way to matter within a step. Smoke ignores it.
    float mass;
    // Of inertia, about its own axes.
    SinewVec3 moments;
    uint64_t user_data;
    uint64_t reserved[8];
} SinewSolidDef;

typedef struct {
    SinewWallKind kind;
    // That of a moving one.
    SinewVec3 velocity;
} SinewWall;

typedef struct {
    // 32 along each axis, of 0.1 m.
    uint32_t cells[3];
    float cell_size;
    // The grid's least corner.
    SinewDVec3 origin;
    // Toward -X, +X, -Y, +Y, -Z and +Z.
    SinewWall walls[6];
    // The velocity of the air outside.
    SinewVec3 wind;
    SinewAdvection advection;
    // In m²/s.
    float viscosity;
    // The rate at which the velocity falls back to the wind.
    float dissipation;
    // The rate at which eddies are spun back up. Try 3.
    float vorticity_confinement;
    // Where the pressure solver stops: 0.0001, or 200 iterations.
    float tolerance;
    uint32_t max_iterations;
    // The cells that the flow may cross in a sub-step: 4.
    float max_travel;
    // 100 m/s.
    float max_speed;
    uint64_t reserved[8];
} SinewSmokeSettings;

// What is done to the air within a shape.
typedef struct {
    SinewEffectKind kind;
    uint32_t field;
    float strength;
    SinewVec3 velocity;
    SinewPose pose;
    // How far inside the shape it reaches its full strength.
    float falloff;
    uint64_t reserved[8];
} SinewEffectorDef;

// A number that the air carries.
typedef struct {
    // The acceleration of air that holds one unit: up for heat, and down for soot.
    SinewVec3 buoyancy;
    // The rate at which it fades.
    float dissipation;
    uint32_t reserved[4];
} SinewSmokeField;

typedef struct {
    uint64_t bits;
} SinewEffectorId;

typedef struct {
    uint64_t bits;
} SinewSolidId;

typedef struct {
    // Whether particles pass, and are removed.
    bool is_open;
    float friction;
} SinewBoundary;

typedef struct {
    // 64 along each axis, of 0.05 m. A particle stands for an eighth of a cell.
    uint32_t cells[3];
    float cell_size;
    // The grid's least corner.
    SinewDVec3 origin;
    SinewVec3 gravity;
    // Toward -X, +X, -Y, +Y, -Z and +Z.
    SinewBoundary boundaries[6];
    // 100 m/s.
    float max_speed;
    // 1,048,576.
    uint32_t max_particles;
    uint64_t reserved[8];
} SinewMatterSettings;

// Adds particles at random places in its shape.
typedef struct {
    uint32_t material;
    // Cubic metres a second.
    float flow;
    SinewPose pose;
    SinewVec3 velocity;
    uint64_t reserved[8];
} SinewEmitterDef;

// What particles are made of. Start from `sinew_water` or the like.
typedef struct {
    SinewMatterModel model;
    float density;
    // In pascals. Sub-steps grow with its root, so real values are far too high.
    float stiffness;
    float poisson_ratio;
    // A liquid's.
    float viscosity;
    // Sand's.
    float friction_angle;
    // Snow's.
    float critical_compression;
    float critical_stretch;
    float hardening;
    uint64_t reserved[8];
} SinewMatterMaterial;

typedef struct {
    // From the grid's origin.
    SinewVec3 position;
    uint32_t material;
    SinewVec3 velocity;
    // Steps reorder particles, and keep this.
    uint32_t id;
} SinewParticle;

// What matter did to a solid over the last step. Give it to the solid's body.
typedef struct {
    SinewSolidId solid;
    uint64_t user_data;
    SinewVec3 linear;
    SinewVec3 angular;
    uint32_t reserved[2];
} SinewSolidImpulse;

typedef struct {
    uint64_t bits;
} SinewEmitterId;

typedef struct {
    uint64_t bits;
} SinewSinkId;

typedef struct {
    // 48,000.
    uint32_t rate;
    SinewLayout layout;
    SinewResampling resampling;
    SinewSteal steal;
    // The most that play, and the most of those that are rendered: 2,048 and 256.
    size_t voices;
    size_t real_voices;
    // The most calls that wait for their frames: 4,096.
    size_t scheduled;
    // The most names of sounds: 16,384.
    size_t sounds;
    // The limiter keeps the output within this: 1.
    float ceiling;
    float speed_of_sound;
    uint64_t seed;
    uint64_t reserved[8];
} SinewAudioConfig;

typedef struct {
    uint64_t bits;
} SinewVoiceId;

typedef struct {
    SinewNoticeKind kind;
    SinewEnding ending;
    SinewVoiceId voice;
    uint64_t user_data;
    uint64_t frame;
    // It ends in a zero too, and holds until the next notice is taken.
    SinewText sound;
    size_t page;
    uint32_t reserved[8];
} SinewNotice;

// The length and the shape of a change. All zeros is as quick as makes no click.
typedef struct {
    float seconds;
    SinewEasing easing;
} SinewTween;

typedef struct {
    // The seconds in which the low, the middle and the high band fall by 60 dB.
    float decay[3];
    float pre_delay;
    float wet;
    float dry;
    uint32_t reserved[6];
} SinewReverb;

// What the level does to a voice. `sinew_heard_propagation` makes one.
typedef struct {
    // The gains below 500 Hz, up to 4 kHz, and above: 1.
    float bands[3];
    // The seconds by which it is late.
    float delay;
    // Toward where it is heard, or zero for toward the source.
    SinewVec3 direction;
    // The length of its path, or `INFINITY` for the distance to the source.
    float distance;
    // A factor of its event's send: 1.
    float send;
    uint64_t reserved[8];
} SinewPropagation;

// Where a voice is.
typedef struct {
    SinewDVec3 position;
    // For the Doppler effect alone.
    SinewVec3 velocity;
    // Where its cone points. Zero is -Z.
    SinewVec3 forward;
    uint32_t reserved[4];
} SinewSoundPlace;

typedef struct {
    const char *name;
    float value;
} SinewParameter;

// How to play an event. Wherever one is asked for, NULL is the default.
typedef struct {
    // Factors: 1.
    float volume;
    float pitch;
    // From -1 to 1, for a voice with no place.
    float pan;
    bool paused;
    // With a place, it is 3D.
    const SinewSoundPlace *place;
    const SinewPropagation *propagation;
    // Up to 8 values of its own.
    const SinewParameter *parameters;
    size_t parameter_count;
    // The seconds into the event at which it starts.
    double from;
    SinewTween fade;
    // A voice to stop when this one starts, with its fade: a crossfade.
    SinewVoiceId replacing;
    // A voice whose next beat, or next bar, it waits for.
    SinewVoiceId on_beat_of;
    SinewVoiceId on_bar_of;
    // Whether `seed` seeds its random choices.
    bool has_seed;
    uint64_t seed;
    // Its notice has this.
    uint64_t user_data;
    uint64_t reserved[8];
} SinewPlayDef;

// Shares of energy at one surface. Like all of acoustics' arrays, they are for the octaves from 63 Hz to 8 kHz.
typedef struct {
    float absorption[8];
    float scattering[8];
    float transmission[8];
    uint32_t reserved[8];
} SinewAcousticMaterial;

// What sound travels through.
typedef struct {
    float speed;
    // Decibels a metre.
    float absorption[8];
    uint32_t reserved[3];
} SinewMedium;

// How a place reverberates.
typedef struct {
    // The seconds in which each band falls by 60 dB.
    float decay[8];
    // Where the direct sound at 1 m has 1.
    float gain;
    float pre_delay;
    uint32_t reserved[6];
} SinewRoom;

// A wall, a door or a whole level.
typedef struct {
    SinewPose pose;
    // It is a box, unless it has triangles.
    SinewVec3 half_extents;
    SinewTriangles triangles;
    // With none, it is `generic`.
    const SinewAcousticMaterial *materials;
    size_t material_count;
    // NULL, or each triangle's index into those.
    const uint16_t *material_indices;
    // Whether bakes leave it out. It then shuts the baked ways that it stands in.
    bool is_moving;
    uint64_t reserved[8];
} SinewOccluderDef;

// A volume with a medium or a reverberation of its own, such as a lake or a cathedral.
typedef struct {
    SinewPose pose;
    // It is a ball of 1 m, unless this is zero. Then it is a box.
    float radius;
    SinewVec3 half_extents;
    // The higher is laid over the lower.
    int32_t priority;
    // How far inside it has its full effect.
    float blend;
    // Either may be NULL.
    const SinewMedium *medium;
    const SinewRoom *room;
    // The share of energy that gets in or out: 1.
    float boundary[8];
    // Whether it is water, in place of those three.
    bool is_water;
    uint64_t reserved[8];
} SinewZoneDef;

typedef struct {
    uint64_t bits;
} SinewOccluderId;

typedef struct {
    uint64_t bits;
} SinewZoneId;

typedef struct {
    // 0.5 m. An opening of one and a half cells is not missed.
    float cell_size;
    // Between probes in open space: 4 m.
    float spacing;
    // A larger level gets larger cells: 8 million.
    uint32_t max_cells;
    // For each probe's reverberation: 128.
    uint32_t rays;
    // Whether to bake only between the two corners of `region`.
    bool has_region;
    SinewDVec3 region[2];
    uint64_t reserved[8];
} SinewProbeBakeSettings;

typedef struct {
    uint64_t bits;
} SinewProbeFieldId;

typedef struct {
    // The most in an update: 4,096.
    uint32_t rays;
    // The seconds over which a source and the room follow a change: 0.08 and 0.4.
    float smoothing;
    float room_smoothing;
    // The longest way along the probes: 100 m.
    float range;
    // How much a corner takes away: 1.
    float diffraction;
    uint64_t reserved[8];
} SinewListenerSettings;

typedef struct {
    SinewDirectivityKind kind;
    float inner;
    float outer;
    float bands[8];
} SinewDirectivity;

typedef struct {
    SinewDVec3 position;
    // -Z.
    SinewVec3 forward;
    // An edge hides it by degrees: 0.05 m.
    float radius;
    SinewDirectivity directivity;
    // How often it is looked at when rays are short: 1.
    float priority;
    uint64_t reserved[8];
} SinewSourceDef;

typedef struct {
    uint64_t bits;
} SinewSourceId;

// What reaches a listener from a source, as numbers for any mixer.
typedef struct {
    // Amplitudes, after all but the falloff with `distance`.
    float gain[8];
    float distance;
    // The seconds on the way, and the part of them that is spent going round things.
    float delay;
    float extra_delay;
    // From the listener, or zero.
    SinewVec3 direction;
    // The share of the source that is out of sight.
    float occlusion;
    // How much it feeds the listener's room.
    float send;
    uint32_t reserved[8];
} SinewHeard;

typedef struct {
    // 8,192.
    uint32_t rays;
    // The most seconds: 10.
    float duration;
    // The decibels that a ray loses before it ends: 70.
    float depth;
    // Up to how many reflections are found exactly: 2.
    uint8_t early_order;
    uint64_t seed;
    uint64_t reserved[8];
} SinewTraceSettings;

typedef struct {
    SinewAddressKind kind;
    uint16_t port;
    // In the order in which it is written. IPv4 has the first four.
    uint8_t ip[16];
    // The number; or for IPv6, the scope.
    uint64_t id;
} SinewAddress;

// What a network does to the datagrams that go one way. All zeros is nothing. Times are seconds.
typedef struct {
    double delay;
    double jitter;
    // Chances, from 0 to 1.
    float loss;
    float bursts;
    float duplicates;
    float reordering;
    float corruption;
    // How long a burst of loss lasts, and how long what is reordered is held.
    double burst_length;
    double reordering_delay;
    // The bottleneck, unless it is zero, and the longest wait there.
    uint64_t bits_per_second;
    double queue;
    uint32_t reserved[8];
} SinewConditions;

// What a token is to allow.
typedef struct {
    // A server has one session for each id.
    uint64_t client;
    // The seconds for which the token can be used: 600.
    double lifetime;
    // The seconds of silence after which the connection counts as dropped: 5.
    double timeout;
    // Up to 232 bytes that the server gets, and the client can neither read nor change.
    const void *user_data;
    size_t user_data_size;
    uint64_t reserved[8];
} SinewGrant;

// The right to open one connection, in the form of netcode 1.02. It holds keys, so send it privately.
typedef struct {
    uint8_t bytes[2048];
} SinewToken;

// A channel of your own, which both ends must share.
typedef struct {
    SinewDelivery delivery;
    // It sends only in the room that higher ones leave.
    uint8_t priority;
    // Zero is the default, here and below: 320 KiB.
    size_t max_message_bytes;
    // 1 MiB if it is reliable, or else 512 KiB.
    size_t queue_bytes;
    // The seconds after which an unreliable message that has not left is dropped: 0.1.
    double max_wait;
    uint32_t reserved[8];
} SinewChannelConfig;

typedef struct {
    // Names the game. Tokens with another get no answer.
    uint64_t protocol_id;
    // The game's. A client with another is told this one.
    uint64_t version;
    // Where clients reach it, which its tokens say. A switch or a transport of yours may need none.
    const SinewAddress *addresses;
    size_t address_count;
    // The 32 bytes that it shares with a backend, or NULL if it only makes its own invitations.
    const uint8_t *private_key;
    // NULL for the system's. Give 32 bytes only to repeat a test: every session's keys are drawn from them.
    const uint8_t *entropy;
    // 64.
    size_t max_peers;
    // The seconds for which a session outlives its connection: 30.
    double grace;
    // How many tokens for resuming a client holds: 8.
    uint32_t resume_tokens;
    // With none, it has the four `SINEW_CHANNEL_*`.
    const SinewChannelConfig *channels;
    size_t channel_count;
    uint64_t reserved[8];
} SinewLinkServerConfig;

// A transport of your own, such as a platform's relay. It may lose, repeat and reorder datagrams, and must not
// block. Its functions are called on the thread that calls its server or client.
typedef struct {
    void *context;
    SinewTransportStatus (*send)(void *context, const SinewAddress *to, const uint8_t *datagram, size_t size);
    // Copies the next datagram into the buffer, and gives its sender and its size.
    SinewTransportStatus (*receive)(void *context,
                                    SinewAddress *from,
                                    uint8_t *buffer,
                                    size_t capacity,
                                    size_t *size);
    // NULL, or ends the connection to a peer.
    void (*hang_up)(void *context, const SinewAddress *peer);
    // NULL, or called once, when it is done with.
    void (*close)(void *context);
    // The longest datagram that it carries, from 1,100 to 1,200. Zero is 1,200.
    uint32_t max_datagram;
    // Whether it encrypts and authenticates from end to end, so that the link need not.
    bool is_secure;
    uint32_t reserved[8];
} SinewTransport;

typedef struct {
    SinewLinkEventKind kind;
    // On a server, whose session it is.
    uint64_t client;
    // A message. Its bytes are lent until the next call that changes the server or the client, other than a send.
    uint8_t channel;
    const uint8_t *bytes;
    size_t size;
    SinewReason reason;
    uint64_t code;
    uint32_t reserved[8];
} SinewLinkEvent;

// What a link has measured, in seconds and in bytes a second.
typedef struct {
    double round_trip;
    double jitter;
    // From 0 to 1.
    float loss;
    // What congestion control allows now.
    uint64_t bandwidth;
    uint64_t send_rate;
    uint64_t receive_rate;
    uint64_t bytes_sent;
    uint64_t bytes_received;
    uint64_t packets_sent;
    uint64_t packets_received;
    uint64_t packets_lost;
    uint32_t reserved[16];
} SinewLinkStats;

// What a server knows of one session.
typedef struct {
    bool is_suspended;
    SinewAddress address;
    SinewLinkStats stats;
    // What its grant held, padded with zeros.
    uint8_t user_data[232];
    uint32_t reserved[8];
} SinewPeerInfo;

typedef struct {
    // What is not yet sent or, if it is reliable, not yet read at the other end.
    size_t queued_messages;
    size_t queued_bytes;
    // Unreliable messages that were dropped at this end.
    uint64_t dropped;
    uint32_t reserved[16];
} SinewChannelStats;

// Starts to open a fresh transport to one of a token's servers, without blocking, and says whether it could.
// It fills in the transport, and changes `server` if that has another address on it.
typedef bool (*SinewDial)(void *context, uint32_t attempt, SinewAddress *server, SinewTransport *transport);

typedef struct {
    // The game's, which must be the server's.
    uint64_t version;
    // The server's.
    const SinewChannelConfig *channels;
    size_t channel_count;
    // The seconds of silence after which it resumes on a fresh transport: 1.5.
    double resume_after;
    // How many transports it opens for one resume, and waits on for a join: 8 and 1.
    uint32_t attempts;
    uint32_t join_attempts;
    // It goes over UDP, unless it has a switch or a `dial`.
    const SinewSwitch *network;
    void *context;
    SinewDial dial;
    uint64_t reserved[8];
} SinewLinkClientConfig;

// One field of a struct of yours, and how it is sent. Start from `sinew_exact_field` or the like.
typedef struct {
    const char *name;
    SinewFieldType kind;
    // Its `offsetof`.
    size_t offset;
    // The length of its array: 1. That of a text is a power of two, from 8 to 1,024.
    size_t count;
    // Whether an integer is held from `min` to `max`.
    bool has_range;
    int64_t min;
    int64_t max;
    // A real number is rounded to a multiple of `step`, and held within `limit` of zero.
    double step;
    double limit;
    // Of each of a rotation's three parts.
    uint32_t bits;
    // How many more bits a client gets if it predicts the entity.
    uint32_t finer_bits;
    // Who alone gets it.
    bool owner_only;
    bool predicted_only;
    // Whether it is not interpolated.
    bool stepped;
    // Whether it seldom changes, and so costs nothing in a delta.
    bool constant;
    // Whether this vector is where the entity is.
    bool locates;
    // How wrong a prediction may be. If it is negative, that is about two steps.
    double tolerance;
    // A greater change is a teleport: `INFINITY`.
    double jump;
    uint64_t reserved[8];
} SinewFieldDef;

typedef struct {
    uint64_t tick;
    float seconds;
    bool is_server;
    // Whether it is a level's first, which only the server takes: the time to spawn what is in it.
    bool is_first;
    uint32_t reserved[8];
} SinewTickInfo;

typedef struct {
    uint64_t client;
    // Whether it has loaded this level. If not, it has left, and its entities stay until they are despawned.
    bool joined;
    uint32_t reserved[5];
} SinewSessionChange;

// Names an entity, on the server and on every client.
typedef struct {
    uint64_t bits;
} SinewNetId;

// Whom an input or an action is for.
typedef struct {
    SinewNetId entity;
    // Who asked for an action, or who owns the entity of an input. It may be `SINEW_NO_CLIENT`.
    uint64_t client;
    uint32_t reserved[4];
} SinewCommand;

// A struct of yours that can be sent. Calls name it by its index in its simulation's `types`, and take its size
// as a check. They read and write only its declared fields. Both ends must declare the same, in C or in Rust.
typedef struct {
    const char *name;
    SinewTypeUse purpose;
    // Its `sizeof`.
    size_t size;
    const SinewFieldDef *fields;
    size_t field_count;
    // Its default value, or NULL for zeros.
    const void *defaults;
    uint32_t reserved[8];
} SinewTypeDef;

// A client's input or action, to be allowed or refused.
typedef struct {
    uint64_t client;
    SinewNetId entity;
    // Who owns that, or `SINEW_NO_CLIENT`.
    uint64_t owner;
    uint32_t type_index;
    uint32_t reserved[5];
} SinewRequest;

// Your game, which a server and its clients each run with a context of their own. A server's holds every entity,
// and a client's only those that it predicts. All changes belong in `step`. The functions are called on the
// thread that calls its server or client, and those after `remove` may be NULL.
typedef struct {
    void *context;
    const SinewTypeDef *types;
    size_t type_count;
    // Forgets every entity, and builds a level from the server's bytes. It says whether they were valid.
    bool (*load)(void *context, const uint8_t *level, size_t size);
    void (*step)(void *context, SinewTick *tick);
    // Gives all of an entity's components to `sinew_state_put`.
    void (*read)(void *context, SinewNetId entity, SinewStateWriter *state);
    // On a client, makes an entity be as the server says, and adds it if it is new.
    void (*write)(void *context, SinewNetId entity, SinewRole role, const SinewStateReader *state);
    // Removes an entity, if it is there.
    void (*remove)(void *context, SinewNetId entity);
    // Overwrites `*snapshot` with all that a step changes, or makes it if it is NULL. These three can be left
    // out together if all state is in components, and the server does not rewind.
    void (*snapshot)(void *context, void **snapshot);
    void (*restore)(void *context, const void *snapshot);
    void (*destroy_snapshot)(void *context, void *snapshot);
    // Adds all that a client's entities may touch in the `lead` seconds by which it runs ahead.
    void (*surroundings)(void *context, SinewSurroundings *surroundings, float lead);
    // Without it, only an entity's owner may command it.
    bool (*allows)(void *context, const SinewRequest *request);
    // How much an entity matters to a client, from 1/64 to 64. With zero, the client does not have it.
    float (*weight)(void *context, uint64_t client, SinewNetId entity);
    // The entity whose scope this one shares, such as a rider's vehicle, or zero.
    SinewNetId (*leader)(void *context, SinewNetId entity);
    // Of state that is finer than its components. Recordings check it, as the part named `simulation`.
    uint64_t (*hash)(void *context);
    // Goes on from a server's `saved` bytes, right after `load`. It says whether they were valid.
    bool (*resume)(void *context, const uint8_t *saved, size_t size);
    uint64_t reserved[8];
} SinewSimulationDef;

typedef struct {
    // What every simulation's `load` is given: a name, a seed or a file, of up to 256 KiB.
    const void *level;
    size_t level_size;
    // NULL, or what the server's `resume` is given. Clients never get it.
    const void *saved;
    size_t saved_size;
    // 60.
    uint32_t tick_rate;
    // Bytes of state a second for each client, and the same while it joins: 128,000 and 512,000.
    uint32_t budget;
    uint32_t sync_budget;
    // The least seconds between two full states for one client: 2.
    double sync_interval;
    // Unless they are zero, an entity comes into a client's scope within one distance, and leaves beyond the other.
    double sight_enter;
    double sight_leave;
    // How many entities one client predicts: 96.
    uint32_t max_predicted;
    // How many ticks it goes back to take a late command in its own: none.
    uint32_t rewind_window;
    // How many ticks back a shot is tested: 24.
    uint32_t max_lag;
    // The seconds for which a silent client's inputs are repeated: 1.
    double input_patience;
    // The most a second from one client: 1,000, 60 and 60.
    uint32_t input_rate;
    uint32_t action_rate;
    uint32_t message_rate;
    // A client that keeps misbehaving is dropped at this many: 64.
    uint32_t max_strikes;
    // Whether each level is recorded.
    bool records;
    uint64_t reserved[8];
} SinewGameServerConfig;

typedef struct {
    SinewGameEventKind kind;
    // Of its value, or `SINEW_NO_INDEX`.
    uint32_t type_index;
    uint64_t client;
    SinewNetId entity;
    SinewNetId predicted;
    uint64_t tick;
    uint64_t serial;
    double distance;
    SinewReason reason;
    SinewFault fault;
    uint64_t code;
    uint32_t reserved[8];
} SinewGameEvent;

typedef struct {
    SinewPredicts predicts;
    // How many ticks it can rewind, and runs past the last state: 32 and 60.
    uint32_t history;
    uint32_t max_lead;
    // The seconds in which half of a correction fades from what is shown: 0.08.
    double half_life;
    uint64_t reserved[8];
} SinewGameClientConfig;

typedef struct {
    // `SINEW_NO_CLIENT`, until the server has said.
    uint64_t id;
    // The last that it has predicted.
    uint64_t tick;
    // The time, in ticks, at which interpolated entities are shown.
    double shown_time;
    // How many ticks it is ahead of the newest state, and shows others behind it.
    uint64_t lead;
    double delay;
    // Rewinds, and the ticks that they stepped again.
    uint64_t corrections;
    uint64_t replayed_ticks;
    uint64_t state_bytes;
    uint32_t reserved[16];
} SinewGameClientInfo;

typedef struct {
    SinewNetId entity;
    // As the server says, or `SINEW_NO_CLIENT`.
    uint64_t owner;
    SinewRole role;
    uint32_t reserved[3];
} SinewEntityInfo;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's `SINEW_VERSION`. It serves any program whose own is no greater.
uint32_t sinew_version(void);

// Why this thread's last failed call did. It is never null, and holds until the next one fails.
const char *sinew_last_error(void);

// A turn of `angle` about the unit vector `axis`. Unlike one made with `sinf`, it has the same bits everywhere.
SinewRotation sinew_rotation_from_axis_angle(SinewVec3 axis,
                                             float angle);

// At a position, and not turned.
SinewPose sinew_pose_at(double x, double y, double z);

SinewShape sinew_sphere(float radius);

SinewShape sinew_capsule(float radius, float half_height);

// A box, by its half extents.
SinewShape sinew_cuboid(float x, float y, float z);

SinewShape sinew_cylinder(float radius, float half_height);

SinewShape sinew_cone(float radius, float half_height);

SinewShape sinew_plane(void);

SinewShape sinew_everywhere(void);

// The shape of a geometry, which must outlive the calls that are given it.
SinewShape sinew_geometry_shape(const SinewGeometry *geometry);

// The convex hull of some points, with at most `max_vertices` of them. Zero keeps them all.
SinewStatus sinew_geometry_create_hull(const SinewVec3 *points,
                                       size_t count,
                                       size_t max_vertices,
                                       SinewGeometry **geometry);

// A mesh whose vertices are measured from `origin`. `materials` is NULL, or has an index into a collider's
// `triangle_materials` for each triangle.
SinewStatus sinew_geometry_create_mesh(SinewDVec3 origin,
                                       const SinewTriangles *triangles,
                                       const uint16_t *materials,
                                       const SinewJobs *jobs,
                                       SinewGeometry **geometry);

SinewHeightfieldDef sinew_default_heightfield_def(void);

SinewStatus sinew_geometry_create_heightfield(const SinewHeightfieldDef *def, SinewGeometry **geometry);

// A shape of physics, stretched along each axis. A negative factor mirrors it.
SinewStatus sinew_geometry_create_scaled(const SinewShape *shape, SinewVec3 scale, SinewGeometry **geometry);

// Hulls that together stand for a concave mesh: at most `capacity`, and at most 256. Destroy each.
SinewStatus sinew_geometry_decompose(const SinewTriangles *triangles,
                                     SinewGeometry **hulls,
                                     size_t capacity,
                                     size_t *count);

// A closed mesh as a fluid takes it, sampled every `spacing` metres. Half of the fluid's cell is enough.
SinewStatus sinew_geometry_create_distance_field(const SinewTriangles *triangles,
                                                 float spacing,
                                                 const SinewJobs *jobs,
                                                 SinewGeometry **geometry);

SinewStatus sinew_geometry_destroy(SinewGeometry *geometry);

SinewTreeDef sinew_default_tree_def(void);

SinewStatus sinew_tree_create(const SinewTreeDef *def, const SinewJobs *jobs, SinewTree **tree);

SinewStatus sinew_tree_destroy(SinewTree *tree);

SinewStatus sinew_tree_save(const SinewTree *tree, uint8_t *bytes, size_t capacity, size_t *count);

SinewStatus sinew_tree_load(const uint8_t *bytes, size_t size, SinewTree **tree);

// The box round all of it.
SinewStatus sinew_tree_bounds(const SinewTree *tree, SinewAabb *bounds);

// The nearest hit. Both faces of a triangle count, and no ray slips between two.
SinewStatus sinew_tree_cast_ray(const SinewTree *tree,
                                const SinewRay *ray,
                                const SinewTreeFilter *filter,
                                SinewTreeHit *hit);

// The nearest hit of each of `count` rays. After an error, those before the bad ray are written.
SinewStatus sinew_tree_cast_rays(const SinewTree *tree,
                                 const SinewRay *rays,
                                 size_t count,
                                 SinewTreeHit *hits);

// Some hit, as soon as one is found: for shadows and lines of sight.
SinewStatus sinew_tree_any_hit(const SinewTree *tree,
                               const SinewRay *ray,
                               const SinewTreeFilter *filter,
                               SinewTreeHit *hit);

// Every hit, nearest first.
SinewStatus sinew_tree_all_hits(const SinewTree *tree,
                                const SinewRay *ray,
                                const SinewTreeFilter *filter,
                                SinewTreeHit *hits,
                                size_t capacity,
                                size_t *count);

// What a box touches first as it moves by `travel`.
SinewStatus sinew_tree_cast_box(const SinewTree *tree, SinewAabb bounds, SinewVec3 travel, SinewTreeHit *hit);

SinewStatus sinew_tree_nearest_point(const SinewTree *tree,
                                     SinewVec3 point,
                                     float max_distance,
                                     SinewTreeHit *hit);

// The triangles that touch a box, in rising order.
SinewStatus sinew_tree_overlap_box(const SinewTree *tree,
                                   SinewAabb bounds,
                                   uint32_t *indices,
                                   size_t capacity,
                                   size_t *count);

// The triangles that touch a ball, in rising order.
SinewStatus sinew_tree_overlap_sphere(const SinewTree *tree,
                                      SinewVec3 center,
                                      float radius,
                                      uint32_t *indices,
                                      size_t capacity,
                                      size_t *count);

// The triangles that a camera sees, in rising order. The matrix is 16 floats by columns, and its depth runs
// from 0 to 1 or from 1 to 0.
SinewStatus sinew_tree_overlap_frustum(const SinewTree *tree,
                                       const float *view_projection,
                                       uint32_t *indices,
                                       size_t capacity,
                                       size_t *count);

SinewStatus sinew_tree_draw(const SinewTree *tree, SinewLine *lines, size_t capacity, size_t *count);

SinewStatus sinew_dynamic_tree_create(SinewDynamicTree **tree);

SinewStatus sinew_dynamic_tree_destroy(SinewDynamicTree *tree);

// Overwrites `*target`, or makes it if it is NULL. That takes and restores snapshots.
SinewStatus sinew_dynamic_tree_copy(const SinewDynamicTree *tree, SinewDynamicTree **target);

SinewStatus sinew_dynamic_tree_insert(SinewDynamicTree *tree,
                                      SinewAabb bounds,
                                      uint32_t value,
                                      SinewLeafId *leaf);

SinewStatus sinew_dynamic_tree_remove(SinewDynamicTree *tree, SinewLeafId leaf);

// Gives `count` leaves their boxes at once.
SinewStatus sinew_dynamic_tree_set_bounds(SinewDynamicTree *tree,
                                          const SinewLeafId *leaves,
                                          const SinewAabb *bounds,
                                          size_t count);

// Keeps a box round `tight` with about `margin` to spare. `changed`, which may be NULL, says if it had to move.
SinewStatus sinew_dynamic_tree_move_leaf(SinewDynamicTree *tree,
                                         SinewLeafId leaf,
                                         SinewAabb tight,
                                         float margin,
                                         bool *changed);

// The nearest hit. A ray that starts in a box hits it at once.
SinewStatus sinew_dynamic_tree_cast_ray(const SinewDynamicTree *tree,
                                        const SinewRay *ray,
                                        const SinewTreeFilter *filter,
                                        SinewTreeHit *hit);

// What a box touches first as it moves by `travel`.
SinewStatus sinew_dynamic_tree_cast_box(const SinewDynamicTree *tree,
                                        SinewAabb bounds,
                                        SinewVec3 travel,
                                        SinewTreeHit *hit);

SinewStatus sinew_dynamic_tree_nearest_point(const SinewDynamicTree *tree,
                                             SinewVec3 point,
                                             float max_distance,
                                             SinewTreeHit *hit);

// The values of the leaves that touch a box, in rising order.
SinewStatus sinew_dynamic_tree_overlap_box(const SinewDynamicTree *tree,
                                           SinewAabb bounds,
                                           uint32_t *values,
                                           size_t capacity,
                                           size_t *count);

// As `sinew_tree_overlap_frustum`.
SinewStatus sinew_dynamic_tree_overlap_frustum(const SinewDynamicTree *tree,
                                               const float *view_projection,
                                               uint32_t *values,
                                               size_t capacity,
                                               size_t *count);

// Each two leaves that overlap, once, in an order that follows the tree's shape.
SinewStatus sinew_dynamic_tree_pairs(const SinewDynamicTree *tree,
                                     SinewLeafPair *pairs,
                                     size_t capacity,
                                     size_t *count);

SinewStatus sinew_dynamic_tree_draw(const SinewDynamicTree *tree,
                                    SinewLine *lines,
                                    size_t capacity,
                                    size_t *count);

SinewWorldSettings sinew_default_world_settings(void);

SinewStatus sinew_world_create(const SinewWorldSettings *settings, SinewWorld **world);

SinewStatus sinew_world_destroy(SinewWorld *world);

SinewStatus sinew_world_settings(const SinewWorld *world, SinewWorldSettings *settings);

// A change of gravity wakes every body.
SinewStatus sinew_world_set_settings(SinewWorld *world, const SinewWorldSettings *settings);

// Steps by a microsecond to a second. A step of zero does nothing.
SinewStatus sinew_world_step(SinewWorld *world, float seconds, const SinewJobs *jobs);

// How many steps it has taken.
SinewStatus sinew_world_tick(const SinewWorld *world, uint64_t *tick);

// Bodies fall asleep in every fourth step, so worlds that are to agree need the same count.
SinewStatus sinew_world_set_tick(SinewWorld *world, uint64_t tick);

SinewStatus sinew_world_counts(const SinewWorld *world, SinewWorldCounts *counts);

// A hash of all of it, which is the same on every target and in every language.
SinewStatus sinew_world_hash(const SinewWorld *world, uint64_t *hash);

// Overwrites `*snapshot`, or makes it if it is NULL. Using one again allocates nothing.
SinewStatus sinew_world_snapshot(const SinewWorld *world, SinewWorldSnapshot **snapshot);

// Goes back to a snapshot, and from there goes on bit for bit as it did.
SinewStatus sinew_world_restore(SinewWorld *world, const SinewWorldSnapshot *snapshot);

SinewStatus sinew_world_snapshot_destroy(SinewWorldSnapshot *snapshot);

// The whole world as a portable, versioned file.
SinewStatus sinew_world_save(const SinewWorld *world, uint8_t *bytes, size_t capacity, size_t *count);

SinewStatus sinew_world_load(const uint8_t *bytes, size_t size, SinewWorld **world);

// Its shapes, contacts and joints.
SinewStatus sinew_world_draw(const SinewWorld *world, SinewLine *lines, size_t capacity, size_t *count);

SinewColliderDef sinew_default_collider_def(void);

// Attaches a collider, and weighs the body again. Give a large compound all of its own at the start.
SinewStatus sinew_collider_add(SinewWorld *world,
                               SinewBodyId body,
                               const SinewColliderDef *def,
                               SinewColliderId *collider);

SinewStatus sinew_collider_remove(SinewWorld *world, SinewColliderId collider);

SinewStatus sinew_collider_info(const SinewWorld *world, SinewColliderId collider, SinewColliderInfo *info);

// Replaces all of it but its id.
SinewStatus sinew_collider_set_def(SinewWorld *world, SinewColliderId collider, const SinewColliderDef *def);

SinewStatus sinew_collider_set_material(SinewWorld *world,
                                        SinewColliderId collider,
                                        const SinewMaterial *material);

SinewStatus sinew_collider_set_filter(SinewWorld *world, SinewColliderId collider, const SinewFilter *filter);

SinewStatus sinew_collider_set_surface_velocity(SinewWorld *world,
                                                SinewColliderId collider,
                                                SinewVec3 velocity);

// What is in a sensor; or, for another collider, the sensors that it is in. They are in no set order.
SinewStatus sinew_collider_sensed(const SinewWorld *world,
                                  SinewColliderId collider,
                                  SinewColliderId *others,
                                  size_t capacity,
                                  size_t *count);

// A body's colliders, in the order of their indices.
SinewStatus sinew_body_colliders(const SinewWorld *world,
                                 SinewBodyId body,
                                 SinewColliderId *colliders,
                                 size_t capacity,
                                 size_t *count);

SinewBodyDef sinew_default_body_def(void);

SinewStatus sinew_body_add(SinewWorld *world, const SinewBodyDef *def, SinewBodyId *body);

// Removes a body or a character, with its colliders, joints and wheels.
SinewStatus sinew_body_remove(SinewWorld *world, SinewBodyId body);

SinewStatus sinew_body_info(const SinewWorld *world, SinewBodyId body, SinewBodyInfo *info);

// Every body, in the order of their indices.
SinewStatus sinew_world_bodies(const SinewWorld *world, SinewBodyId *bodies, size_t capacity, size_t *count);

SinewStatus sinew_body_set_kind(SinewWorld *world, SinewBodyId body, SinewBodyKind kind);

SinewStatus sinew_body_set_mass(SinewWorld *world, SinewBodyId body, const SinewMassOverride *mass);

SinewStatus sinew_body_set_damping(SinewWorld *world, SinewBodyId body, float linear, float angular);

SinewStatus sinew_body_set_gravity_scale(SinewWorld *world, SinewBodyId body, float scale);

SinewStatus sinew_body_set_locks(SinewWorld *world, SinewBodyId body, SinewLocks locks);

SinewStatus sinew_body_set_bullet(SinewWorld *world, SinewBodyId body, bool bullet);

SinewStatus sinew_body_set_gyroscopic(SinewWorld *world, SinewBodyId body, bool gyroscopic);

SinewStatus sinew_body_set_can_sleep(SinewWorld *world, SinewBodyId body, bool can_sleep);

SinewStatus sinew_body_set_user_data(SinewWorld *world, SinewBodyId body, uint64_t user_data);

SinewStatus sinew_body_pose(const SinewWorld *world, SinewBodyId body, SinewPose *pose);

SinewStatus sinew_body_state(const SinewWorld *world, SinewBodyId body, SinewBodyState *state);

// Corrects a body to a server's state. Its contacts keep their forces.
SinewStatus sinew_body_set_state(SinewWorld *world, SinewBodyId body, const SinewBodyState *state);

// Puts a body or a character somewhere else at once.
SinewStatus sinew_body_set_pose(SinewWorld *world, SinewBodyId body, SinewPose pose);

// Has the next step move a kinematic body to a pose, pushing and carrying what it touches.
SinewStatus sinew_body_set_target(SinewWorld *world, SinewBodyId body, SinewPose pose);

SinewStatus sinew_body_set_velocity(SinewWorld *world, SinewBodyId body, SinewVec3 velocity);

SinewStatus sinew_body_set_angular_velocity(SinewWorld *world, SinewBodyId body, SinewVec3 angular_velocity);

// Forces and torques act throughout the next step.
SinewStatus sinew_body_add_force(SinewWorld *world, SinewBodyId body, SinewVec3 force);

SinewStatus sinew_body_add_force_at(SinewWorld *world,
                                    SinewBodyId body,
                                    SinewVec3 force,
                                    SinewDVec3 position);

SinewStatus sinew_body_add_torque(SinewWorld *world, SinewBodyId body, SinewVec3 torque);

// Impulses act at once.
SinewStatus sinew_body_apply_impulse(SinewWorld *world, SinewBodyId body, SinewVec3 impulse);

SinewStatus sinew_body_apply_impulse_at(SinewWorld *world,
                                        SinewBodyId body,
                                        SinewVec3 impulse,
                                        SinewDVec3 position);

SinewStatus sinew_body_apply_angular_impulse(SinewWorld *world, SinewBodyId body, SinewVec3 impulse);

// Wakes a body and all that it touches or is joined to.
SinewStatus sinew_body_wake(SinewWorld *world, SinewBodyId body);

SinewJointDef sinew_default_joint_def(void);

// Holds two anchors together, and the bodies' axes alike. Anchors and axes are in each body's own frame.
SinewJointDef sinew_fixed_joint(SinewVec3 anchor_a, SinewVec3 anchor_b);

SinewJointDef sinew_ball_joint(SinewVec3 anchor_a, SinewVec3 anchor_b);

// Its limits, spring and motor are those of `angular[0]`.
SinewJointDef sinew_hinge_joint(SinewVec3 anchor_a, SinewVec3 anchor_b, SinewVec3 axis_a, SinewVec3 axis_b);

// Its limits, spring and motor are those of `linear[0]`.
SinewJointDef sinew_slider_joint(SinewVec3 anchor_a, SinewVec3 anchor_b, SinewVec3 axis_a, SinewVec3 axis_b);

// A rod.
SinewJointDef sinew_distance_joint(SinewVec3 anchor_a, SinewVec3 anchor_b, float length);

SinewJointDef sinew_rope_joint(SinewVec3 anchor_a, SinewVec3 anchor_b, float length);

SinewJointDef sinew_spring_joint(SinewVec3 anchor_a,
                                 SinewVec3 anchor_b,
                                 float length,
                                 float hertz,
                                 float damping_ratio);

// To fasten a body to the world, join it to a static one nearby, which needs no collider.
SinewStatus sinew_joint_add(SinewWorld *world,
                            SinewBodyId body_a,
                            SinewBodyId body_b,
                            const SinewJointDef *def,
                            SinewJointId *joint);

SinewStatus sinew_joint_remove(SinewWorld *world, SinewJointId joint);

SinewStatus sinew_joint_def(const SinewWorld *world, SinewJointId joint, SinewJointDef *def);

// Steers a motor, or moves a limit. It may be called in every step.
SinewStatus sinew_joint_set_def(SinewWorld *world, SinewJointId joint, const SinewJointDef *def);

SinewStatus sinew_joint_info(const SinewWorld *world, SinewJointId joint, SinewJointInfo *info);

// A body's joints, in no set order.
SinewStatus sinew_body_joints(const SinewWorld *world,
                              SinewBodyId body,
                              SinewJointId *joints,
                              size_t capacity,
                              size_t *count);

SinewCharacterDef sinew_default_character_def(void);

// `sinew_body_remove` removes it, and `sinew_body_set_pose` teleports it.
SinewStatus sinew_character_add(SinewWorld *world, const SinewCharacterDef *def, SinewBodyId *character);

SinewStatus sinew_character_info(const SinewWorld *world, SinewBodyId character, SinewCharacterInfo *info);

SinewStatus sinew_character_set_input(SinewWorld *world,
                                      SinewBodyId character,
                                      const SinewCharacterInput *input);

SinewStatus sinew_character_set_movement(SinewWorld *world,
                                         SinewBodyId character,
                                         const SinewMovement *movement);

// For a blast, a spring or a jump in the air.
SinewStatus sinew_character_set_velocity(SinewWorld *world, SinewBodyId character, SinewVec3 velocity);

SinewStatus sinew_character_state(const SinewWorld *world, SinewBodyId character, SinewCharacterState *state);

// Corrects a character to a server's state, after `sinew_body_set_state`.
SinewStatus sinew_character_set_state(SinewWorld *world,
                                      SinewBodyId character,
                                      const SinewCharacterState *state);

SinewWheelDef sinew_default_wheel_def(void);

SinewVehicleDef sinew_default_vehicle_def(void);

// Puts a body on wheels, or retunes a vehicle, which keeps its input. Keep its centre of mass low.
SinewStatus sinew_vehicle_set_def(SinewWorld *world, SinewBodyId body, const SinewVehicleDef *def);

// Takes the wheels off, and leaves the body.
SinewStatus sinew_vehicle_remove(SinewWorld *world, SinewBodyId body);

SinewStatus sinew_vehicle_set_input(SinewWorld *world, SinewBodyId body, const SinewVehicleInput *input);

SinewStatus sinew_vehicle_info(const SinewWorld *world, SinewBodyId body, SinewVehicleInfo *info);

// In the order of its definition. A car's are front left, front right, rear left and rear right.
SinewStatus sinew_vehicle_wheels(const SinewWorld *world,
                                 SinewBodyId body,
                                 SinewWheelInfo *wheels,
                                 size_t capacity,
                                 size_t *count);

SinewStatus sinew_vehicle_state(const SinewWorld *world, SinewBodyId body, SinewVehicleState *state);

// Corrects a vehicle to a server's state.
SinewStatus sinew_vehicle_set_state(SinewWorld *world, SinewBodyId body, const SinewVehicleState *state);

SinewQuery sinew_default_query(void);

// The nearest hit. `direction` may have any length. A solid that the ray starts in is not hit.
SinewStatus sinew_world_cast_ray(const SinewWorld *world,
                                 SinewDVec3 origin,
                                 SinewVec3 direction,
                                 float max_distance,
                                 const SinewQuery *query,
                                 SinewHit *hit);

// Where a ray first meets each collider, nearest first.
SinewStatus sinew_world_cast_ray_all(const SinewWorld *world,
                                     SinewDVec3 origin,
                                     SinewVec3 direction,
                                     float max_distance,
                                     const SinewQuery *query,
                                     SinewHit *hits,
                                     size_t capacity,
                                     size_t *count);

// What a convex shape first meets as it goes by `travel`. It can slide along what it touches at the start.
SinewStatus sinew_world_cast_shape(const SinewWorld *world,
                                   const SinewShape *shape,
                                   SinewPose pose,
                                   SinewVec3 travel,
                                   const SinewQuery *query,
                                   SinewHit *hit);

// The colliders that overlap a shape, in the order of their ids.
SinewStatus sinew_world_overlap(const SinewWorld *world,
                                const SinewShape *shape,
                                SinewPose pose,
                                const SinewQuery *query,
                                SinewColliderId *colliders,
                                size_t capacity,
                                size_t *count);

// Where each collider within `margin` is nearest to a shape, or furthest inside it. The deepest is first.
SinewStatus sinew_world_shape_contacts(const SinewWorld *world,
                                       const SinewShape *shape,
                                       SinewPose pose,
                                       float margin,
                                       const SinewQuery *query,
                                       SinewHit *hits,
                                       size_t capacity,
                                       size_t *count);

// The nearest point of any collider's surface.
SinewStatus sinew_world_nearest_point(const SinewWorld *world,
                                      SinewDVec3 point,
                                      float max_distance,
                                      const SinewQuery *query,
                                      SinewHit *hit);

// The bodies that were awake in the last step, and where they are: what a renderer needs. Like the other
// events, they are in the order of their ids. After a restore there are none, and any body may have moved.
SinewStatus sinew_events_moved(const SinewWorld *world,
                               SinewMoveEvent *items,
                               size_t capacity,
                               size_t *count);

// The colliders that began to touch. Each pair later ends once.
SinewStatus sinew_events_begun(const SinewWorld *world,
                               SinewContactEvent *items,
                               size_t capacity,
                               size_t *count);

// Those that had begun, and are now about 2 cm apart, or removed.
SinewStatus sinew_events_ended(const SinewWorld *world,
                               SinewPartingEvent *items,
                               size_t capacity,
                               size_t *count);

// Those that met faster than `hit_speed`, even if they already touched elsewhere.
SinewStatus sinew_events_hits(const SinewWorld *world,
                              SinewContactEvent *items,
                              size_t capacity,
                              size_t *count);

// What came to overlap a sensor.
SinewStatus sinew_events_entered(const SinewWorld *world,
                                 SinewSensorEvent *items,
                                 size_t capacity,
                                 size_t *count);

// What had entered, and no longer overlaps, or is removed.
SinewStatus sinew_events_left(const SinewWorld *world,
                              SinewSensorEvent *items,
                              size_t capacity,
                              size_t *count);

SinewStatus sinew_events_slept(const SinewWorld *world, SinewBodyId *items, size_t capacity, size_t *count);

SinewStatus sinew_events_woke(const SinewWorld *world, SinewBodyId *items, size_t capacity, size_t *count);

// The joints that broke, and were removed.
SinewStatus sinew_events_broken(const SinewWorld *world,
                                SinewBrokenJoint *items,
                                size_t capacity,
                                size_t *count);

// What characters landed on, ran into or were struck by.
SinewStatus sinew_events_bumps(const SinewWorld *world, SinewBump *items, size_t capacity, size_t *count);

// What a body touches, as the last step left it, in no set order.
SinewStatus sinew_body_contacts(const SinewWorld *world,
                                SinewBodyId body,
                                SinewContact *contacts,
                                size_t capacity,
                                size_t *count);

SinewStatus sinew_world_step_with_hooks(SinewWorld *world,
                                        float seconds,
                                        const SinewJobs *jobs,
                                        const SinewHooks *hooks);

SinewValue sinew_bool_value(bool boolean);

SinewValue sinew_integer_value(int64_t integer);

SinewValue sinew_number_value(double number);

SinewValue sinew_vector_value(SinewDVec3 vector);

SinewValue sinew_entity_value(uint64_t entity);

// It points to the text, which must outlive the calls that are given it. NULL or bad UTF-8 gives no value.
SinewValue sinew_text_value(const char *string);

SinewStatus sinew_call_info(const SinewCall *call, SinewCallInfo *info);

// A key of the agent's blackboard, as `sinew_board_get` gives it.
SinewStatus sinew_call_get(const SinewCall *call, const char *key, SinewValueKind kind, SinewValue *value);

// A parameter of this node, or what the key that it names holds. A text that spells such a value is read as one.
SinewStatus sinew_call_param(const SinewCall *call,
                             const char *name,
                             SinewValueKind kind,
                             SinewValue *value);

SinewStatus sinew_call_set(SinewCall *call, const char *key, SinewValue value);

// Writes the key that a parameter of this node names.
SinewStatus sinew_call_output(SinewCall *call, const char *name, SinewValue value);

SinewStatus sinew_call_remove(SinewCall *call, const char *key);

// Sends an event to an entity.
SinewStatus sinew_call_send(SinewCall *call, uint64_t entity, const char *event);

// From 0 up to 1, by the agent's own generator, which rewinds with it.
SinewStatus sinew_call_random(SinewCall *call, float *number);

SinewStatus sinew_registry_create(SinewRegistry **registry);

SinewStatus sinew_registry_destroy(SinewRegistry *registry);

SinewLeafDef sinew_default_leaf_def(void);

// A name that is used again is replaced.
SinewStatus sinew_registry_add_leaf(SinewRegistry *registry, const char *name, const SinewLeafDef *def);

// A score for a `utility` node, or a weight for a random one. It is given no state.
SinewStatus sinew_registry_add_scorer(SinewRegistry *registry,
                                      const char *name,
                                      void *leaf_context,
                                      float (*score)(const SinewLeafCall *leaf));

// A name that scripts may use for a value.
SinewStatus sinew_registry_add_constant(SinewRegistry *registry, const char *name, SinewValue value);

// Builds a tree from the bytes of a JSON, binary or BehaviorTree.CPP XML file. That cannot include others.
SinewStatus sinew_behavior_tree_load(const void *bytes,
                                     size_t size,
                                     const SinewRegistry *registry,
                                     SinewBehaviorTree **tree);

SinewStatus sinew_behavior_tree_destroy(SinewBehaviorTree *tree);

SinewStatus sinew_agents_create(SinewAgents **agents);

SinewStatus sinew_agents_destroy(SinewAgents *agents);

SinewStatus sinew_agents_hash(const SinewAgents *agents, uint64_t *hash);

// Overwrites `*snapshot`, or makes it if it is NULL.
SinewStatus sinew_agents_snapshot(const SinewAgents *agents, SinewAgentsSnapshot **snapshot);

SinewStatus sinew_agents_restore(SinewAgents *agents, const SinewAgentsSnapshot *snapshot);

SinewStatus sinew_agents_snapshot_destroy(SinewAgentsSnapshot *snapshot);

SinewStatus sinew_agents_save(const SinewAgents *agents, uint8_t *bytes, size_t capacity, size_t *count);

// The registry must have the leaves that the saved trees use.
SinewStatus sinew_agents_load(const uint8_t *bytes,
                              size_t size,
                              const SinewRegistry *registry,
                              SinewAgents **agents);

// Ticks every agent, in the order of their ids. Leaves are given `context`.
SinewStatus sinew_agents_tick_all(SinewAgents *agents, float seconds, void *context);

// Sends an event to an entity. `heard`, which may be NULL, counts the nodes that wait for it.
SinewStatus sinew_agents_send(SinewAgents *agents, uint64_t entity, const char *event, size_t *heard);

// What trees sent in the last call that ran any.
SinewStatus sinew_agents_sent(const SinewAgents *agents,
                              SinewSentEvent *events,
                              size_t capacity,
                              size_t *count);

// `entity` is your number for it, to which events are sent. It also seeds its generator.
SinewStatus sinew_agent_add(SinewAgents *agents,
                            const SinewBehaviorTree *tree,
                            uint64_t entity,
                            SinewAgentId *agent);

// Aborts what it is running, and removes it with its blackboard.
SinewStatus sinew_agent_remove(SinewAgents *agents, SinewAgentId agent, void *context);

// Ticks one agent. `status` may be NULL. A tree that has ended starts again.
SinewStatus sinew_agent_tick(SinewAgents *agents,
                             SinewAgentId agent,
                             float seconds,
                             void *context,
                             SinewNodeStatus *status);

// Aborts what it is running. Its next tick starts the tree again.
SinewStatus sinew_agent_abort(SinewAgents *agents, SinewAgentId agent, void *context);

// Aborts what it is running, and puts it on another tree. It keeps its blackboard.
SinewStatus sinew_agent_set_tree(SinewAgents *agents,
                                 SinewAgentId agent,
                                 const SinewBehaviorTree *tree,
                                 void *context);

SinewStatus sinew_agent_set_seed(SinewAgents *agents, SinewAgentId agent, uint64_t seed);

// An agent's own blackboard.
SinewStatus sinew_agent_board(const SinewAgents *agents, SinewAgentId agent, SinewBoardId *board);

// Adds a blackboard that belongs to no agent, for others to lie on.
SinewStatus sinew_board_add(SinewAgents *agents, SinewBoardId *board);

SinewStatus sinew_board_remove(SinewAgents *agents, SinewBoardId board);

// Lays it on another, or with zero on none. Reads and writes find the nearest layer that has the key.
SinewStatus sinew_board_lay_on(SinewAgents *agents, SinewBoardId board, SinewBoardId under);

// What a key holds, as a `kind`. If it is not set, or does not fit that, the value is of no kind.
SinewStatus sinew_board_get(const SinewAgents *agents,
                            SinewBoardId board,
                            const char *key,
                            SinewValueKind kind,
                            SinewValue *value);

SinewStatus sinew_board_set(SinewAgents *agents, SinewBoardId board, const char *key, SinewValue value);

// Writes to this layer, and so hides what those under it hold.
SinewStatus sinew_board_set_here(SinewAgents *agents, SinewBoardId board, const char *key, SinewValue value);

SinewStatus sinew_board_unset(SinewAgents *agents, SinewBoardId board, const char *key);

SinewNavBakeSettings sinew_default_nav_bake_settings(void);

SinewVolumeDef sinew_default_volume_def(void);

// Bakes a whole level at once.
SinewStatus sinew_nav_mesh_bake(const SinewSoup *soup,
                                const SinewNavBakeSettings *settings,
                                const SinewJobs *jobs,
                                SinewNavMesh **mesh);

SinewStatus sinew_nav_baker_create(const SinewNavBakeSettings *settings, SinewNavBaker **baker);

SinewStatus sinew_nav_baker_destroy(SinewNavBaker *baker);

SinewStatus sinew_nav_baker_add_soup(SinewNavBaker *baker, const SinewSoup *soup, SinewSoupId *id);

SinewStatus sinew_nav_baker_remove_soup(SinewNavBaker *baker, SinewSoupId soup);

SinewStatus sinew_nav_baker_add_volume(SinewNavBaker *baker,
                                       const SinewVolumeDef *def,
                                       SinewVolumeId *volume);

SinewStatus sinew_nav_baker_set_volume(SinewNavBaker *baker, SinewVolumeId volume, const SinewVolumeDef *def);

SinewStatus sinew_nav_baker_remove_volume(SinewNavBaker *baker, SinewVolumeId volume);

// Takes every tile to be up to date, as they are when a mesh of this level has been loaded.
SinewStatus sinew_nav_baker_clear_pending(SinewNavBaker *baker);

// Bakes at most `most` changed tiles into a mesh. `left`, which may be NULL, counts those that still wait.
SinewStatus sinew_nav_baker_update(SinewNavBaker *baker,
                                   SinewNavMesh *mesh,
                                   size_t most,
                                   const SinewJobs *jobs,
                                   size_t *left);

SinewAreas sinew_default_areas(void);

SinewNavLinkDef sinew_default_nav_link_def(void);

// An empty mesh, for a baker to fill.
SinewStatus sinew_nav_mesh_create(SinewNavMesh **mesh);

// A mesh of your own polygons, which join where they share an edge. `sizes` has the corners of each, whose
// `indices` follow one another. `areas` is NULL, or has the kind of each.
SinewStatus sinew_nav_mesh_from_polygons(const SinewDVec3 *vertices,
                                         size_t vertex_count,
                                         const uint32_t *indices,
                                         const uint8_t *sizes,
                                         const uint8_t *areas,
                                         size_t polygon_count,
                                         SinewNavMesh **mesh);

SinewStatus sinew_nav_mesh_destroy(SinewNavMesh *mesh);

// Overwrites `*target`, or makes it if it is NULL. That takes and restores snapshots.
SinewStatus sinew_nav_mesh_copy(const SinewNavMesh *mesh, SinewNavMesh **target);

SinewStatus sinew_nav_mesh_hash(const SinewNavMesh *mesh, uint64_t *hash);

SinewStatus sinew_nav_mesh_save(const SinewNavMesh *mesh, uint8_t *bytes, size_t capacity, size_t *count);

SinewStatus sinew_nav_mesh_load(const uint8_t *bytes, size_t size, SinewNavMesh **mesh);

SinewStatus sinew_nav_mesh_draw(const SinewNavMesh *mesh, SinewLine *lines, size_t capacity, size_t *count);

// The nearest place in an open area. It is an error if there is none within `reach`.
SinewStatus sinew_nav_mesh_nearest(const SinewNavMesh *mesh,
                                   SinewDVec3 point,
                                   float reach,
                                   const SinewAreas *areas,
                                   SinewNavPlace *place);

// Walks straight toward a point, until a wall or a closed area is in the way.
SinewStatus sinew_nav_mesh_cast_ray(const SinewNavMesh *mesh,
                                    const SinewNavPlace *from,
                                    SinewDVec3 to,
                                    const SinewAreas *areas,
                                    SinewNavHit *hit);

// Where a short move ends, sliding along walls.
SinewStatus sinew_nav_mesh_move_along(const SinewNavMesh *mesh,
                                      const SinewNavPlace *from,
                                      SinewDVec3 to,
                                      const SinewAreas *areas,
                                      SinewNavPlace *place);

SinewStatus sinew_nav_mesh_add_link(SinewNavMesh *mesh, const SinewNavLinkDef *def, SinewNavLinkId *link);

SinewStatus sinew_nav_mesh_link(const SinewNavMesh *mesh, SinewNavLinkId link, SinewNavLinkDef *def);

// This is how a door is opened and shut.
SinewStatus sinew_nav_mesh_set_link(SinewNavMesh *mesh, SinewNavLinkId link, const SinewNavLinkDef *def);

SinewStatus sinew_nav_mesh_remove_link(SinewNavMesh *mesh, SinewNavLinkId link);

SinewStatus sinew_mesh_search_create(SinewMeshSearch **search);

SinewStatus sinew_mesh_search_destroy(SinewMeshSearch *search);

SinewStatus sinew_mesh_search_begin(SinewMeshSearch *search,
                                    const SinewNavMesh *mesh,
                                    const SinewRouteRequest *request);

// Goes on for at most `budget` nodes. `UINT32_MAX` runs it to its end.
SinewStatus sinew_mesh_search_run(SinewMeshSearch *search,
                                  const SinewNavMesh *mesh,
                                  uint32_t budget,
                                  SinewSearchStatus *status);

// The route's start, its bends as seen from above, both ends of each link, and its end.
SinewStatus sinew_mesh_search_waypoints(const SinewMeshSearch *search,
                                        SinewWaypoint *waypoints,
                                        size_t capacity,
                                        size_t *count);

// The waypoints, and as few more as keep the line within `tolerance` of the ground.
SinewStatus sinew_mesh_search_drape(const SinewMeshSearch *search,
                                    const SinewNavMesh *mesh,
                                    float tolerance,
                                    SinewDVec3 *points,
                                    size_t capacity,
                                    size_t *count);

// An even choice of the ground that can be walked to within a circle.
SinewStatus sinew_mesh_search_random_place(SinewMeshSearch *search,
                                           const SinewNavMesh *mesh,
                                           const SinewNavPlace *from,
                                           float radius,
                                           const SinewAreas *areas,
                                           uint64_t seed,
                                           SinewNavPlace *place);

SinewCrowdSettings sinew_default_crowd_settings(void);

SinewCrowdAgentDef sinew_default_crowd_agent_def(void);

SinewStatus sinew_crowd_create(const SinewCrowdSettings *settings, SinewCrowd **crowd);

SinewStatus sinew_crowd_destroy(SinewCrowd *crowd);

// Overwrites `*target`, or makes it if it is NULL. That takes and restores snapshots.
SinewStatus sinew_crowd_copy(const SinewCrowd *crowd, SinewCrowd **target);

SinewStatus sinew_crowd_hash(const SinewCrowd *crowd, uint64_t *hash);

SinewStatus sinew_crowd_save(const SinewCrowd *crowd, uint8_t *bytes, size_t capacity, size_t *count);

SinewStatus sinew_crowd_load(const uint8_t *bytes, size_t size, SinewCrowd **crowd);

// Plans, steers and moves every agent.
SinewStatus sinew_crowd_step(SinewCrowd *crowd, const SinewNavMesh *mesh, float seconds);

// What happened in the last step.
SinewStatus sinew_crowd_events(const SinewCrowd *crowd,
                               SinewCrowdEvent *events,
                               size_t capacity,
                               size_t *count);

// Adds an agent on the mesh near a point.
SinewStatus sinew_crowd_add(SinewCrowd *crowd,
                            const SinewNavMesh *mesh,
                            const SinewCrowdAgentDef *def,
                            SinewDVec3 point,
                            SinewCrowdAgentId *agent);

SinewStatus sinew_crowd_remove(SinewCrowd *crowd, SinewCrowdAgentId agent);

SinewStatus sinew_crowd_agent(const SinewCrowd *crowd, SinewCrowdAgentId agent, SinewCrowdAgentInfo *info);

// Every agent, in the order of their indices.
SinewStatus sinew_crowd_agents(const SinewCrowd *crowd,
                               SinewCrowdAgentInfo *agents,
                               size_t capacity,
                               size_t *count);

// Sends an agent as near to a point as it can get. It may be called in every step, to chase something.
SinewStatus sinew_crowd_set_goal(SinewCrowd *crowd, SinewCrowdAgentId agent, SinewDVec3 point);

SinewStatus sinew_crowd_stop(SinewCrowd *crowd, SinewCrowdAgentId agent);

SinewStatus sinew_crowd_set_def(SinewCrowd *crowd, SinewCrowdAgentId agent, const SinewCrowdAgentDef *def);

// Says where an agent's feet now are.
SinewStatus sinew_crowd_set_position(SinewCrowd *crowd,
                                     const SinewNavMesh *mesh,
                                     SinewCrowdAgentId agent,
                                     SinewDVec3 point);

// Puts an agent at rest near a point, from a link too. It keeps its goal.
SinewStatus sinew_crowd_teleport(SinewCrowd *crowd,
                                 const SinewNavMesh *mesh,
                                 SinewCrowdAgentId agent,
                                 SinewDVec3 point);

// `costs` has each row in turn, or is NULL for all 1.
SinewStatus sinew_grid_create(uint32_t width, uint32_t height, const float *costs, SinewGrid **grid);

SinewStatus sinew_grid_destroy(SinewGrid *grid);

// Overwrites `*target`, or makes it if it is NULL. That takes and restores snapshots.
SinewStatus sinew_grid_copy(const SinewGrid *grid, SinewGrid **target);

SinewStatus sinew_grid_hash(const SinewGrid *grid, uint64_t *hash);

SinewStatus sinew_grid_save(const SinewGrid *grid, uint8_t *bytes, size_t capacity, size_t *count);

SinewStatus sinew_grid_load(const uint8_t *bytes, size_t size, SinewGrid **grid);

// Changes `count` cells at once.
SinewStatus sinew_grid_set_costs(SinewGrid *grid, const SinewCell *cells, const float *costs, size_t count);

// What a cell costs now: `INFINITY` for a wall, under an obstacle, and off the grid.
SinewStatus sinew_grid_cost(const SinewGrid *grid, SinewCell cell, float *cost);

// Whether there is a path between two cells. It takes no search.
SinewStatus sinew_grid_are_connected(const SinewGrid *grid, SinewCell a, SinewCell b, bool *connected);

SinewStatus sinew_grid_has_line_of_sight(const SinewGrid *grid, SinewCell from, SinewCell to, bool *clear);

// Closes up to 64 by 64 cells from a corner: those that `covered` says, row by row, or with NULL all.
SinewStatus sinew_grid_add_obstacle(SinewGrid *grid,
                                    SinewCell corner,
                                    uint32_t width,
                                    uint32_t height,
                                    const bool *covered,
                                    SinewObstacleId *obstacle);

SinewStatus sinew_grid_move_obstacle(SinewGrid *grid, SinewObstacleId obstacle, SinewCell corner);

SinewStatus sinew_grid_remove_obstacle(SinewGrid *grid, SinewObstacleId obstacle);

SinewStatus sinew_grid_search_create(SinewGridSearch **search);

SinewStatus sinew_grid_search_destroy(SinewGridSearch *search);

SinewStatus sinew_grid_search_begin(SinewGridSearch *search,
                                    const SinewGrid *grid,
                                    const SinewGridRequest *request);

// Goes on for at most `budget` nodes. `UINT32_MAX` runs it to its end.
SinewStatus sinew_grid_search_run(SinewGridSearch *search,
                                  const SinewGrid *grid,
                                  uint32_t budget,
                                  SinewSearchStatus *status);

// The start, each bend and the end. With a grid to `smooth` on, it leaves out what a straight line can skip.
SinewStatus sinew_grid_search_path(const SinewGridSearch *search,
                                   const SinewGrid *smooth,
                                   SinewCell *cells,
                                   size_t capacity,
                                   size_t *count);

SinewStatus sinew_flow_field_create(SinewFlowField **field);

SinewStatus sinew_flow_field_destroy(SinewFlowField *field);

// Fill it again when the grid changes.
SinewStatus sinew_flow_field_fill(SinewFlowField *field,
                                  const SinewGrid *grid,
                                  const SinewCell *goals,
                                  size_t count,
                                  SinewNeighbors neighbors);

SinewStatus sinew_flow_field_at(const SinewFlowField *field, SinewCell cell, SinewFlow *flow);

SinewSolidDef sinew_default_solid_def(void);

SinewSmokeSettings sinew_default_smoke_settings(void);

SinewEffectorDef sinew_default_effector_def(void);

SinewStatus sinew_smoke_create(const SinewSmokeSettings *settings, SinewSmoke **smoke);

SinewStatus sinew_smoke_destroy(SinewSmoke *smoke);

SinewStatus sinew_smoke_hash(const SinewSmoke *smoke, uint64_t *hash);

// Overwrites `*snapshot`, or makes it if it is NULL.
SinewStatus sinew_smoke_snapshot(const SinewSmoke *smoke, SinewSmokeSnapshot **snapshot);

SinewStatus sinew_smoke_restore(SinewSmoke *smoke, const SinewSmokeSnapshot *snapshot);

SinewStatus sinew_smoke_snapshot_destroy(SinewSmokeSnapshot *snapshot);

SinewStatus sinew_smoke_save(const SinewSmoke *smoke, uint8_t *bytes, size_t capacity, size_t *count);

SinewStatus sinew_smoke_load(const uint8_t *bytes, size_t size, SinewSmoke **smoke);

SinewStatus sinew_smoke_draw(const SinewSmoke *smoke, SinewLine *lines, size_t capacity, size_t *count);

// Its origin is where `sinew_smoke_follow` has taken it.
SinewStatus sinew_smoke_settings(const SinewSmoke *smoke, SinewSmokeSettings *settings);

// Changes the walls, the wind or how it is solved, and not the grid.
SinewStatus sinew_smoke_set_settings(SinewSmoke *smoke, const SinewSmokeSettings *settings);

SinewStatus sinew_smoke_step(SinewSmoke *smoke, float seconds, const SinewJobs *jobs);

// Scrolls the grid until a position is at its middle. The smoke stays where it is in the world.
SinewStatus sinew_smoke_follow(SinewSmoke *smoke, SinewDVec3 position);

// Fields are numbered from 0, as they are added.
SinewStatus sinew_smoke_add_field(SinewSmoke *smoke, const SinewSmokeField *def, uint32_t *field);

SinewStatus sinew_smoke_set_field(SinewSmoke *smoke, uint32_t field, const SinewSmokeField *def);

// A field in every cell, for a 3D texture. X changes fastest, and then Y.
SinewStatus sinew_smoke_cells(const SinewSmoke *smoke,
                              uint32_t field,
                              float *values,
                              size_t capacity,
                              size_t *count);

// Outside the grid, it is zero.
SinewStatus sinew_smoke_value_at(const SinewSmoke *smoke, uint32_t field, SinewDVec3 position, float *value);

// Outside the grid, it is the wind.
SinewStatus sinew_smoke_velocity_at(const SinewSmoke *smoke, SinewDVec3 position, SinewVec3 *velocity);

SinewStatus sinew_smoke_add_effector(SinewSmoke *smoke,
                                     const SinewShape *shape,
                                     const SinewEffectorDef *def,
                                     SinewEffectorId *effector);

SinewStatus sinew_smoke_set_effector(SinewSmoke *smoke,
                                     SinewEffectorId effector,
                                     const SinewEffectorDef *def);

SinewStatus sinew_smoke_remove_effector(SinewSmoke *smoke, SinewEffectorId effector);

SinewStatus sinew_smoke_add_solid(SinewSmoke *smoke,
                                  const SinewShape *shape,
                                  const SinewSolidDef *def,
                                  SinewSolidId *solid);

SinewStatus sinew_smoke_set_solid(SinewSmoke *smoke, SinewSolidId solid, const SinewSolidDef *def);

SinewStatus sinew_smoke_remove_solid(SinewSmoke *smoke, SinewSolidId solid);

SinewMatterSettings sinew_default_matter_settings(void);

SinewEmitterDef sinew_default_emitter_def(void);

SinewMatterMaterial sinew_water(void);

SinewMatterMaterial sinew_jelly(void);

SinewMatterMaterial sinew_snow(void);

SinewMatterMaterial sinew_sand(void);

SinewStatus sinew_matter_create(const SinewMatterSettings *settings, SinewMatter **matter);

SinewStatus sinew_matter_destroy(SinewMatter *matter);

SinewStatus sinew_matter_hash(const SinewMatter *matter, uint64_t *hash);

// Overwrites `*snapshot`, or makes it if it is NULL.
SinewStatus sinew_matter_snapshot(const SinewMatter *matter, SinewMatterSnapshot **snapshot);

SinewStatus sinew_matter_restore(SinewMatter *matter, const SinewMatterSnapshot *snapshot);

SinewStatus sinew_matter_snapshot_destroy(SinewMatterSnapshot *snapshot);

SinewStatus sinew_matter_save(const SinewMatter *matter, uint8_t *bytes, size_t capacity, size_t *count);

SinewStatus sinew_matter_load(const uint8_t *bytes, size_t size, SinewMatter **matter);

SinewStatus sinew_matter_draw(const SinewMatter *matter, SinewLine *lines, size_t capacity, size_t *count);

SinewStatus sinew_matter_settings(const SinewMatter *matter, SinewMatterSettings *settings);

// Changes gravity, the boundaries or the limits, and not the grid.
SinewStatus sinew_matter_set_settings(SinewMatter *matter, const SinewMatterSettings *settings);

SinewStatus sinew_matter_step(SinewMatter *matter, float seconds, const SinewJobs *jobs);

// Materials are numbered from 0, as they are added.
SinewStatus sinew_matter_add_material(SinewMatter *matter,
                                      const SinewMatterMaterial *def,
                                      uint32_t *material);

// Fills the part of a shape that is in the grid and in no solid. `added` may be NULL.
SinewStatus sinew_matter_fill(SinewMatter *matter,
                              uint32_t material,
                              const SinewShape *shape,
                              SinewPose pose,
                              SinewVec3 velocity,
                              size_t *added);

SinewStatus sinew_matter_add_particle(SinewMatter *matter,
                                      uint32_t material,
                                      SinewDVec3 position,
                                      SinewVec3 velocity);

SinewStatus sinew_matter_particles(const SinewMatter *matter,
                                   SinewParticle *particles,
                                   size_t capacity,
                                   size_t *count);

SinewStatus sinew_matter_impulses(const SinewMatter *matter,
                                  SinewSolidImpulse *impulses,
                                  size_t capacity,
                                  size_t *count);

SinewStatus sinew_matter_add_emitter(SinewMatter *matter,
                                     const SinewShape *shape,
                                     const SinewEmitterDef *def,
                                     SinewEmitterId *emitter);

SinewStatus sinew_matter_set_emitter(SinewMatter *matter, SinewEmitterId emitter, const SinewEmitterDef *def);

SinewStatus sinew_matter_remove_emitter(SinewMatter *matter, SinewEmitterId emitter);

// A sink removes the particles that are in it at the end of a step.
SinewStatus sinew_matter_add_sink(SinewMatter *matter,
                                  const SinewShape *shape,
                                  SinewPose pose,
                                  SinewSinkId *sink);

SinewStatus sinew_matter_move_sink(SinewMatter *matter, SinewSinkId sink, SinewPose pose);

SinewStatus sinew_matter_remove_sink(SinewMatter *matter, SinewSinkId sink);

SinewStatus sinew_matter_add_solid(SinewMatter *matter,
                                   const SinewShape *shape,
                                   const SinewSolidDef *def,
                                   SinewSolidId *solid);

// A solid, where the steps have taken it.
SinewStatus sinew_matter_solid(const SinewMatter *matter, SinewSolidId solid, SinewSolidDef *def);

SinewStatus sinew_matter_set_solid(SinewMatter *matter, SinewSolidId solid, const SinewSolidDef *def);

SinewStatus sinew_matter_remove_solid(SinewMatter *matter, SinewSolidId solid);

SinewAudioConfig sinew_default_audio_config(void);

// Makes both halves. It opens no device: call `sinew_mixer_render` from yours.
SinewStatus sinew_audio_create(const SinewAudioConfig *config, SinewAudio **audio, SinewMixer **mixer);

SinewStatus sinew_audio_destroy(SinewAudio *audio);

SinewStatus sinew_mixer_destroy(SinewMixer *mixer);

// Overwrites `count` interleaved samples, which is frames times channels. Those past the last whole frame
// are silent, as all are after an error.
SinewStatus sinew_mixer_render(SinewMixer *mixer, float *samples, size_t count);

// Call it in each frame of the game. It sends the calls since the last one, which take effect together.
SinewStatus sinew_audio_update(SinewAudio *audio);

// The first frame that the mixer had not rendered, as of the last update.
SinewStatus sinew_audio_frame(const SinewAudio *audio, uint64_t *frame);

// Until the next update, calls take effect on this frame of the output. Zero is at once again.
SinewStatus sinew_audio_at(SinewAudio *audio, uint64_t frame);

SinewStatus sinew_audio_next_notice(SinewAudio *audio, SinewNotice *notice);

// Whether the notice of a voice's end has yet to come.
SinewStatus sinew_voice_is_alive(const SinewAudio *audio, SinewVoiceId voice, bool *alive);

// Sets the events, buses and effects, from the bytes of a JSON or binary bank. Voices go on through a new one.
SinewStatus sinew_audio_set_bank(SinewAudio *audio,
                                 const void *bytes,
                                 size_t size);

// Gives a name its sound: `count` interleaved samples, of one or two channels.
SinewStatus sinew_audio_load_sound(SinewAudio *audio,
                                   const char *name,
                                   uint32_t rate,
                                   size_t channels,
                                   const float *samples,
                                   size_t count);

// A sound whose pages the mixer asks for, by notices, as it comes near them.
SinewStatus sinew_audio_load_stream(SinewAudio *audio,
                                    const char *name,
                                    uint32_t rate,
                                    size_t channels,
                                    size_t frames);

// `SINEW_PAGE_FRAMES` frames, or all that are left of the sound.
SinewStatus sinew_audio_supply_page(SinewAudio *audio,
                                    const char *name,
                                    size_t page,
                                    const float *samples,
                                    size_t count);

// An endless sound that is fed as it comes, as voice chat is. What is over `backlog` seconds behind is skipped.
SinewStatus sinew_audio_load_feed(SinewAudio *audio,
                                  const char *name,
                                  uint32_t rate,
                                  size_t channels,
                                  float backlog);

SinewStatus sinew_audio_feed(SinewAudio *audio, const char *name, const float *samples, size_t count);

// Says that a sound is on its way, so that its voices wait for it.
SinewStatus sinew_audio_expect_sound(SinewAudio *audio, const char *name);

SinewStatus sinew_audio_unload_sound(SinewAudio *audio, const char *name);

// A linear tween.
SinewTween sinew_over(float seconds);

// Unturned, it faces -Z, with +X to its right. The velocity is for the Doppler effect alone.
SinewStatus sinew_audio_set_listener(SinewAudio *audio, SinewPose pose, SinewVec3 velocity);

// The player's factor of a bus's level. There is always a bus named `master`.
SinewStatus sinew_audio_set_bus_volume(SinewAudio *audio, const char *bus, float volume, SinewTween tween);

SinewStatus sinew_audio_set_muted(SinewAudio *audio, const char *bus, bool muted);

// Blends one of the bank's snapshots in or out, to a weight from 0 to 1.
SinewStatus sinew_audio_set_snapshot(SinewAudio *audio, const char *snapshot, float weight, SinewTween tween);

// For all voices that have no value of their own.
SinewStatus sinew_audio_set_parameter(SinewAudio *audio,
                                      const char *parameter,
                                      float value,
                                      SinewTween tween);

// Makes the effect at an index on a bus this reverb. One that was a reverb keeps its tail.
SinewStatus sinew_audio_set_reverb(SinewAudio *audio,
                                   const char *bus,
                                   size_t index,
                                   const SinewReverb *reverb);

SinewPropagation sinew_default_propagation(void);

SinewPlayDef sinew_default_play_def(void);

SinewStatus sinew_audio_play(SinewAudio *audio,
                             const char *event,
                             const SinewPlayDef *def,
                             SinewVoiceId *voice);

SinewStatus sinew_audio_stop_all(SinewAudio *audio, SinewTween fade);

SinewStatus sinew_voice_stop(SinewAudio *audio, SinewVoiceId voice, SinewTween fade);

SinewStatus sinew_voice_pause(SinewAudio *audio, SinewVoiceId voice, SinewTween fade);

SinewStatus sinew_voice_resume(SinewAudio *audio, SinewVoiceId voice, SinewTween fade);

SinewStatus sinew_voice_seek(SinewAudio *audio, SinewVoiceId voice, double seconds);

SinewStatus sinew_voice_set_volume(SinewAudio *audio, SinewVoiceId voice, float volume, SinewTween tween);

SinewStatus sinew_voice_set_pitch(SinewAudio *audio, SinewVoiceId voice, float pitch, SinewTween tween);

SinewStatus sinew_voice_set_pan(SinewAudio *audio, SinewVoiceId voice, float pan, SinewTween tween);

SinewStatus sinew_voice_set_parameter(SinewAudio *audio,
                                      SinewVoiceId voice,
                                      const char *parameter,
                                      float value,
                                      SinewTween tween);

// Moves a voice, and makes it 3D if it was not.
SinewStatus sinew_voice_set_place(SinewAudio *audio, SinewVoiceId voice, const SinewSoundPlace *place);

SinewStatus sinew_voice_set_propagation(SinewAudio *audio,
                                        SinewVoiceId voice,
                                        const SinewPropagation *propagation);

// One of `generic`, `brick`, `carpet`, `concrete`, `curtain`, `foliage`, `glass`, `grass`, `gravel`, `metal`,
// `plaster`, `snow`, `stone`, `tile`, `water` and `wood`.
SinewStatus sinew_acoustic_preset(const char *name, SinewAcousticMaterial *material);

// Air at sea level, with a relative humidity from 0 to 1.
SinewStatus sinew_air(float celsius, float humidity, SinewMedium *medium);

// For `sinew_audio_set_reverb`, on a bus that voices are sent to.
SinewStatus sinew_room_reverb(const SinewRoom *room, SinewReverb *reverb);

SinewOccluderDef sinew_default_occluder_def(void);

SinewZoneDef sinew_default_zone_def(void);

// An empty scene, full of air.
SinewStatus sinew_acoustic_scene_create(SinewAcousticScene **scene);

SinewStatus sinew_acoustic_scene_destroy(SinewAcousticScene *scene);

// Overwrites `*target`, or makes it if it is NULL. That takes and restores snapshots.
SinewStatus sinew_acoustic_scene_copy(const SinewAcousticScene *scene, SinewAcousticScene **target);

SinewStatus sinew_acoustic_scene_hash(const SinewAcousticScene *scene, uint64_t *hash);

SinewStatus sinew_acoustic_scene_save(const SinewAcousticScene *scene,
                                      uint8_t *bytes,
                                      size_t capacity,
                                      size_t *count);

SinewStatus sinew_acoustic_scene_load(const uint8_t *bytes, size_t size, SinewAcousticScene **scene);

SinewStatus sinew_acoustic_scene_draw(const SinewAcousticScene *scene,
                                      SinewLine *lines,
                                      size_t capacity,
                                      size_t *count);

SinewStatus sinew_acoustic_scene_set_medium(SinewAcousticScene *scene, const SinewMedium *medium);

// The share of energy that gets through every surface on a straight line, as 8 floats.
SinewStatus sinew_acoustic_scene_transmission(const SinewAcousticScene *scene,
                                              SinewDVec3 from,
                                              SinewDVec3 to,
                                              float *bands);

SinewStatus sinew_acoustic_scene_room_at(const SinewAcousticScene *scene,
                                         SinewDVec3 position,
                                         SinewRoom *room);

SinewStatus sinew_occluder_add(SinewAcousticScene *scene,
                               const SinewOccluderDef *def,
                               const SinewJobs *jobs,
                               SinewOccluderId *occluder);

SinewStatus sinew_occluder_set_pose(SinewAcousticScene *scene, SinewOccluderId occluder, SinewPose pose);

SinewStatus sinew_occluder_remove(SinewAcousticScene *scene, SinewOccluderId occluder);

SinewStatus sinew_zone_add(SinewAcousticScene *scene, const SinewZoneDef *def, SinewZoneId *zone);

SinewStatus sinew_zone_set_def(SinewAcousticScene *scene, SinewZoneId zone, const SinewZoneDef *def);

SinewStatus sinew_zone_remove(SinewAcousticScene *scene, SinewZoneId zone);

SinewProbeBakeSettings sinew_default_probe_bake_settings(void);

SinewStatus sinew_probe_field_bake(const SinewAcousticScene *scene,
                                   const SinewProbeBakeSettings *settings,
                                   const SinewJobs *jobs,
                                   SinewProbeField **field);

SinewStatus sinew_probe_field_destroy(SinewProbeField *field);

SinewStatus sinew_probe_field_save(const SinewProbeField *field,
                                   uint8_t *bytes,
                                   size_t capacity,
                                   size_t *count);

SinewStatus sinew_probe_field_load(const uint8_t *bytes, size_t size, SinewProbeField **field);

SinewStatus sinew_probe_field_draw(const SinewProbeField *field,
                                   SinewLine *lines,
                                   size_t capacity,
                                   size_t *count);

// Add the static occluders that it was baked for first.
SinewStatus sinew_acoustic_scene_add_field(SinewAcousticScene *scene,
                                           const SinewProbeField *field,
                                           SinewProbeFieldId *id);

SinewStatus sinew_acoustic_scene_remove_field(SinewAcousticScene *scene, SinewProbeFieldId field);

SinewListenerSettings sinew_default_listener_settings(void);

SinewSourceDef sinew_default_source_def(void);

SinewStatus sinew_listener_create(const SinewListenerSettings *settings, SinewListener **listener);

SinewStatus sinew_listener_destroy(SinewListener *listener);

SinewStatus sinew_listener_draw(const SinewListener *listener,
                                SinewLine *lines,
                                size_t capacity,
                                size_t *count);

// Listens from a position, some seconds after the last update.
SinewStatus sinew_listener_update(SinewListener *listener,
                                  const SinewAcousticScene *scene,
                                  SinewDVec3 position,
                                  float seconds);

// Forgets what it has heard, so that nothing fades from before a teleport.
SinewStatus sinew_listener_reset(SinewListener *listener);

SinewStatus sinew_listener_room(const SinewListener *listener, SinewRoom *room);

// It is silent until the next update.
SinewStatus sinew_source_add(SinewListener *listener, const SinewSourceDef *def, SinewSourceId *source);

SinewStatus sinew_source_set_def(SinewListener *listener, SinewSourceId source, const SinewSourceDef *def);

SinewStatus sinew_source_set_position(SinewListener *listener, SinewSourceId source, SinewDVec3 position);

SinewStatus sinew_source_remove(SinewListener *listener, SinewSourceId source);

SinewStatus sinew_source_heard(const SinewListener *listener, SinewSourceId source, SinewHeard *heard);

// For `sinew_voice_set_propagation`.
SinewStatus sinew_heard_propagation(const SinewHeard *heard, SinewPropagation *propagation);

SinewTraceSettings sinew_default_trace_settings(void);

SinewStatus sinew_impulse_response_trace(const SinewAcousticScene *scene,
                                         const SinewSourceDef *source,
                                         SinewDVec3 listener,
                                         const SinewTraceSettings *settings,
                                         const SinewJobs *jobs,
                                         SinewImpulseResponse **response);

SinewStatus sinew_impulse_response_destroy(SinewImpulseResponse *response);

// The numbers for a reverb that would sound about the same.
SinewStatus sinew_impulse_response_room(const SinewImpulseResponse *response, SinewRoom *room);

// Samples for a convolution: mono, or with a listener's rotation interleaved stereo. A bus that voices are
// sent to wants no direct sound.
SinewStatus sinew_impulse_response_samples(const SinewImpulseResponse *response,
                                           uint32_t rate,
                                           const SinewRotation *stereo,
                                           bool has_direct,
                                           float *samples,
                                           size_t capacity,
                                           size_t *count);

// Reads `203.0.113.7:40000` or `[2001:db8::7]:40000`. It looks up no names.
SinewStatus sinew_address_parse(const char *string, SinewAddress *address);

// Writes it as text. The count includes the zero at its end.
SinewStatus sinew_address_print(const SinewAddress *address, char *string, size_t capacity, size_t *count);

// Toward the server, and away from it.
SinewStatus sinew_switch_set_conditions(SinewSwitch *network,
                                        const SinewConditions *up,
                                        const SinewConditions *down);

// Its server and its clients stay joined.
SinewStatus sinew_switch_destroy(SinewSwitch *network);

// Microseconds since the Unix epoch, for any `now`. The system's clock is read once, so it never jumps.
uint64_t sinew_now(void);

SinewGrant sinew_default_grant(uint64_t client);

// Writes 32 bytes from the system's secure generator, as for a private key.
SinewStatus sinew_entropy(uint8_t *bytes);

// Writes a token as an invitation: one line, of under 4,096 bytes, for a player to send to a friend.
SinewStatus sinew_token_print(const SinewToken *token, char *string, size_t capacity, size_t *count);

SinewStatus sinew_token_parse(const char *string, SinewToken *token);

// `private_key` is 32 bytes.
SinewStatus sinew_issuer_create(uint64_t protocol_id, const uint8_t *private_key, SinewIssuer **issuer);

SinewStatus sinew_issuer_destroy(SinewIssuer *issuer);

// Mints a token for these servers, which must have started before `now`.
SinewStatus sinew_issuer_issue(SinewIssuer *issuer,
                               uint64_t now,
                               const SinewGrant *grant,
                               const SinewAddress *servers,
                               size_t count,
                               SinewToken *token);

SinewLinkServerConfig sinew_default_link_server_config(void);

// Starts a server with no transport.
SinewStatus sinew_link_server_create(const SinewLinkServerConfig *config,
                                     uint64_t now,
                                     SinewLinkServer **server);

SinewStatus sinew_link_server_destroy(SinewLinkServer *server);

// Takes clients over UDP, with a thread that keeps what comes between polls. `bound`, which may be NULL,
// gets the address with the port that the system chose.
SinewStatus sinew_link_server_listen(SinewLinkServer *server,
                                     const SinewAddress *address,
                                     SinewAddress *bound);

SinewStatus sinew_link_server_add_transport(SinewLinkServer *server, const SinewTransport *transport);

// Takes clients over a new switch: the host's own player, or those of a test. The seed is for its faults.
SinewStatus sinew_link_server_add_switch(SinewLinkServer *server, uint64_t seed, SinewSwitch **network);

// Mints a token for this server, with no backend.
SinewStatus sinew_link_server_invite(SinewLinkServer *server, const SinewGrant *grant, SinewToken *token);

// Moves the clock, and takes in what has arrived. Call it at least 20 times a second.
SinewStatus sinew_link_server_poll(SinewLinkServer *server, uint64_t now);

SinewStatus sinew_link_server_next_event(SinewLinkServer *server, SinewLinkEvent *event);

// Queues a copy of a message. It gives `SINEW_FULL` while the channel's queue is.
SinewStatus sinew_link_server_send(SinewLinkServer *server,
                                   uint64_t client,
                                   uint8_t channel,
                                   const void *bytes,
                                   size_t size);

// Sends what is queued, as far as congestion control allows.
SinewStatus sinew_link_server_flush(SinewLinkServer *server);

// Those that have a session, by rising id.
SinewStatus sinew_link_server_clients(const SinewLinkServer *server,
                                      uint64_t *clients,
                                      size_t capacity,
                                      size_t *count);

SinewStatus sinew_link_server_peer(const SinewLinkServer *server, uint64_t client, SinewPeerInfo *info);

SinewStatus sinew_link_server_channel_stats(const SinewLinkServer *server,
                                            uint64_t client,
                                            uint8_t channel,
                                            SinewChannelStats *stats);

// Flushes to a client, and ends its session with a code of the game's.
SinewStatus sinew_link_server_disconnect(SinewLinkServer *server, uint64_t client, uint32_t code);

// Tells every client, and closes every transport. The last events can still be read.
SinewStatus sinew_link_server_stop(SinewLinkServer *server);

SinewLinkClientConfig sinew_default_link_client_config(void);

// Starts to join. A token must never be given to two clients.
SinewStatus sinew_link_client_create(const SinewLinkClientConfig *config,
                                     const SinewToken *token,
                                     uint64_t now,
                                     SinewLinkClient **client);

SinewStatus sinew_link_client_destroy(SinewLinkClient *client);

// Moves the clock, and takes in what has arrived. Call it at least 20 times a second.
SinewStatus sinew_link_client_poll(SinewLinkClient *client, uint64_t now);

SinewStatus sinew_link_client_next_event(SinewLinkClient *client, SinewLinkEvent *event);

// Queues a copy of a message, also while it connects or resumes.
SinewStatus sinew_link_client_send(SinewLinkClient *client, uint8_t channel, const void *bytes, size_t size);

SinewStatus sinew_link_client_flush(SinewLinkClient *client);

SinewStatus sinew_link_client_state(const SinewLinkClient *client, SinewLinkState *state);

SinewStatus sinew_link_client_stats(const SinewLinkClient *client, SinewLinkStats *stats);

SinewStatus sinew_link_client_channel_stats(const SinewLinkClient *client,
                                            uint8_t channel,
                                            SinewChannelStats *stats);

// Resumes on a fresh transport, as when the system says that the network has changed.
SinewStatus sinew_link_client_resume(SinewLinkClient *client);

// Flushes, and says goodbye with a code of the game's.
SinewStatus sinew_link_client_disconnect(SinewLinkClient *client, uint32_t code);

// A `bool`, an integer or an entity, which is sent as it is.
SinewFieldDef sinew_exact_field(const char *name, SinewFieldType kind, size_t offset);

// An integer, which is held from `min` to `max`.
SinewFieldDef sinew_range_field(const char *name,
                                SinewFieldType kind,
                                size_t offset,
                                int64_t min,
                                int64_t max);

// A number or a vector, in multiples of `step` up to `limit` either way.
SinewFieldDef sinew_real_field(const char *name,
                               SinewFieldType kind,
                               size_t offset,
                               double step,
                               double limit);

// A rotation, in three times `bits` and two.
SinewFieldDef sinew_rotation_field(const char *name, size_t offset, uint32_t bits);

// An array of `size` characters.
SinewFieldDef sinew_text_field(const char *name, size_t offset, size_t size);

SinewStatus sinew_tick_info(const SinewTick *tick, SinewTickInfo *info);

// On the server, the clients that have just joined or left, in order.
SinewStatus sinew_tick_sessions(const SinewTick *tick,
                                SinewSessionChange *changes,
                                size_t capacity,
                                size_t *count);

// Each entity that has been given such an input, and the one that it holds. `values` has room for `capacity`
// structs of `size` bytes.
SinewStatus sinew_tick_inputs(const SinewTick *tick,
                              uint32_t type_index,
                              void *values,
                              size_t size,
                              SinewCommand *items,
                              size_t capacity,
                              size_t *count);

// This tick's actions of one type, likewise.
SinewStatus sinew_tick_actions(const SinewTick *tick,
                               uint32_t type_index,
                               void *values,
                               size_t size,
                               SinewCommand *items,
                               size_t capacity,
                               size_t *count);

// On the server, what `sinew_game_server_announce` gave for this tick, likewise.
SinewStatus sinew_tick_announcements(const SinewTick *tick,
                                     uint32_t type_index,
                                     void *values,
                                     size_t size,
                                     SinewCommand *items,
                                     size_t capacity,
                                     size_t *count);

// A component as the sender of an action was shown it, for testing a shot. The action is named by its place in
// `sinew_tick_actions`. Where nothing is `found`, use the present.
SinewStatus sinew_tick_seen(const SinewTick *tick,
                            uint32_t action_type,
                            size_t action_index,
                            SinewNetId entity,
                            uint32_t type_index,
                            void *value,
                            size_t size,
                            bool *found);

SinewStatus sinew_tick_entities(const SinewTick *tick, SinewNetId *entities, size_t capacity, size_t *count);

// Makes an entity, for a client or for `SINEW_NO_CLIENT`. The id is zero on a client, and where none is left.
SinewStatus sinew_tick_spawn(SinewTick *tick, uint64_t owner, SinewNetId *entity);

// Makes an entity that comes of another, such as a projectile. Its owner predicts that; others get zero.
SinewStatus sinew_tick_spawn_from(SinewTick *tick, SinewNetId cause, SinewNetId *entity);

// In the server's first tick, before any spawn, makes an entity under the id that a saved state has for it.
SinewStatus sinew_tick_adopt(SinewTick *tick, SinewNetId entity, uint64_t owner);

// Ends an entity, if it is there. After the step, the simulation is told to `remove` it.
SinewStatus sinew_tick_despawn(SinewTick *tick, SinewNetId entity);

SinewStatus sinew_tick_owner(const SinewTick *tick, SinewNetId entity, uint64_t *owner);

SinewStatus sinew_tick_set_owner(SinewTick *tick, SinewNetId entity, uint64_t owner);

// Gives off a sound or a flash. Each client that has the entity is told once, however often it replays.
SinewStatus sinew_tick_effect(SinewTick *tick,
                              SinewNetId entity,
                              uint32_t type_index,
                              const void *value,
                              size_t size);

SinewStatus sinew_state_put(SinewStateWriter *state, uint32_t type_index, const void *value, size_t size);

// A component, if the entity has it. If `found` is NULL, it must be there.
SinewStatus sinew_state_get(const SinewStateReader *state,
                            uint32_t type_index,
                            void *value,
                            size_t size,
                            bool *found);

// Whether the snapshot that was just restored has another value for a component. If not, leave that alone:
// the simulation's own is the finer.
SinewStatus sinew_state_differs(const SinewStateReader *state, uint32_t type_index, bool *differs);

SinewStatus sinew_surroundings_add(SinewSurroundings *surroundings, SinewNetId entity);

// The predicted entities in the order of adding, and then zero. Count up to flood along contacts.
SinewStatus sinew_surroundings_get(const SinewSurroundings *surroundings, size_t index, SinewNetId *entity);

SinewSimulationDef sinew_default_simulation_def(void);

SinewGameServerConfig sinew_default_game_server_config(void);

// The simulation's context must outlive it.
SinewStatus sinew_game_server_create(const SinewGameServerConfig *config,
                                     const SinewSimulationDef *simulation,
                                     SinewGameServer **server);

SinewStatus sinew_game_server_destroy(SinewGameServer *server);

// Polls the link, steps the ticks that are due, and flushes. Call it at least as often as it ticks.
SinewStatus sinew_game_server_update(SinewGameServer *server, SinewLinkServer *link, uint64_t now);

SinewStatus sinew_game_server_next_event(SinewGameServer *server, SinewGameEvent *event);

// The value of the last event.
SinewStatus sinew_game_server_event_value(const SinewGameServer *server, void *value, size_t size);

// Changes the level, for every client too.
SinewStatus sinew_game_server_load_level(SinewGameServer *server, const void *level, size_t size);

// Gives an entity an input from the next tick on, as for a bot.
SinewStatus sinew_game_server_set_input(SinewGameServer *server,
                                        SinewNetId entity,
                                        uint32_t type_index,
                                        const void *value,
                                        size_t size);

// Has an entity act in the next tick, whoever owns it.
SinewStatus sinew_game_server_act(SinewGameServer *server,
                                  SinewNetId entity,
                                  uint32_t type_index,
                                  const void *value,
                                  size_t size);

// Gives the next tick an action that concerns no entity. It is recorded, and no client gets it.
SinewStatus sinew_game_server_announce(SinewGameServer *server,
                                       uint32_t type_index,
                                       const void *value,
                                       size_t size);

// Sends a client a message, reliably and in order.
SinewStatus sinew_game_server_send(SinewGameServer *server,
                                   SinewLinkServer *link,
                                   uint64_t client,
                                   uint32_t type_index,
                                   const void *value,
                                   size_t size);

// Where a client sees from. With NULL, that is its own entities.
SinewStatus sinew_game_server_set_focus(SinewGameServer *server, uint64_t client, const SinewDVec3 *focus);

SinewStatus sinew_game_server_entities(const SinewGameServer *server,
                                       SinewNetId *entities,
                                       size_t capacity,
                                       size_t *count);

// A component or an input, as the last tick left it. If `found` is NULL, it must be there.
SinewStatus sinew_game_server_get(const SinewGameServer *server,
                                  SinewNetId entity,
                                  uint32_t type_index,
                                  void *value,
                                  size_t size,
                                  bool *found);

// The last that was stepped.
SinewStatus sinew_game_server_tick(const SinewGameServer *server, uint64_t *tick);

// Of every entity and of the simulation, which a replay ends in too.
SinewStatus sinew_game_server_hash(const SinewGameServer *server, uint64_t *hash);

// The present level so far, as a file.
SinewStatus sinew_game_server_save_recording(const SinewGameServer *server,
                                             uint8_t *bytes,
                                             size_t capacity,
                                             size_t *count);

// Plays a recording on a simulation, and checks every tick. An error names the first that differs.
SinewStatus sinew_recording_replay(const uint8_t *bytes,
                                   size_t size,
                                   const SinewSimulationDef *simulation,
                                   uint64_t *hash);

SinewGameClientConfig sinew_default_game_client_config(void);

// The simulation's context must outlive it.
SinewStatus sinew_game_client_create(const SinewGameClientConfig *config,
                                     const SinewSimulationDef *simulation,
                                     SinewGameClient **client);

SinewStatus sinew_game_client_destroy(SinewGameClient *client);

// Polls the link and takes all of its events, corrects the prediction, steps, and flushes.
SinewStatus sinew_game_client_update(SinewGameClient *client, SinewLinkClient *link, uint64_t now);

SinewStatus sinew_game_client_next_event(SinewGameClient *client, SinewGameEvent *event);

// The value of the last event.
SinewStatus sinew_game_client_event_value(const SinewGameClient *client, void *value, size_t size);

// From the next tick, until it is replaced.
SinewStatus sinew_game_client_set_input(SinewGameClient *client,
                                        SinewNetId entity,
                                        uint32_t type_index,
                                        const void *value,
                                        size_t size);

// Has an entity act in the next tick.
SinewStatus sinew_game_client_act(SinewGameClient *client,
                                  SinewNetId entity,
                                  uint32_t type_index,
                                  const void *value,
                                  size_t size);

// Sends the server a message, reliably and in order.
SinewStatus sinew_game_client_send(SinewGameClient *client,
                                   SinewLinkClient *link,
                                   uint32_t type_index,
                                   const void *value,
                                   size_t size);

SinewStatus sinew_game_client_info(const SinewGameClient *client, SinewGameClientInfo *info);

// Every entity that it has, and then its predicted spawns.
SinewStatus sinew_game_client_entities(const SinewGameClient *client,
                                       SinewEntityInfo *entities,
                                       size_t capacity,
                                       size_t *count);

// A component as it should be drawn now: between ticks, and with corrections fading. If `found` is NULL, it must be there.
SinewStatus sinew_game_client_shown(const SinewGameClient *client,
                                    SinewNetId entity,
                                    uint32_t type_index,
                                    void *value,
                                    size_t size,
                                    bool *found);

// A component or an input, as the server last sent it.
SinewStatus sinew_game_client_latest(const SinewGameClient *client,
                                     SinewNetId entity,
                                     uint32_t type_index,
                                     void *value,
                                     size_t size,
                                     bool *found);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SINEW_H */
