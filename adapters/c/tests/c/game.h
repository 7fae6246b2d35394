// A small game in C, as a simulation that Sinew replicates: pawns that walk, and shots that fly.
#ifndef GAME_H
#define GAME_H

#include "check.h"

enum { PAWN, WALK, FIRE, BANG, CHAT, TYPES };

typedef struct {
    SinewDVec3 position;
    SinewRotation facing;
    uint8_t ammo;
    bool is_shot;
    int16_t scores[2];
    SinewNetId parent;
} Pawn;

typedef struct {
    SinewVec3 velocity;
} Walk;

typedef struct {
    float power;
} Fire;

typedef struct {
    int32_t mood;
    char text[16];
} Chat;

// All that a step changes.
typedef struct {
    struct {
        SinewNetId id;
        Pawn pawn;
    } slots[8];
} Pawns;

typedef struct {
    Pawns state;
    SinewNetId saved;
    int loads, snapshots, restores, seen, asked, weighed, surrounded;
    // A fault, to make a replay differ.
    double drift;
} Game;

SinewSimulationDef simulation_of(Game *game);

#endif
