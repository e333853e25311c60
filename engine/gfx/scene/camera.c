#include "gfx/scene/camera.h"

#include "base/memory.h"

static const double FIRST_YAW = 0.55, FIRST_PITCH = 0.38, STEEPEST = 1.55;

static void aim(Camera *camera) {
    if (!camera->three_d) {
        camera->right = vec(1, 0, 0);
        camera->down = vec(0, 1, 0);
        camera->ahead = vec(0, 0, 1);
        return;
    }
    double level = cos(camera->pitch);
    camera->right = vec(cos(camera->yaw), sin(camera->yaw), 0);
    camera->ahead = vec(-sin(camera->yaw) * level, cos(camera->yaw) * level, -sin(camera->pitch));
    camera->down = vec_cross(camera->ahead, camera->right);
}

/* The least distance from which every corner of a box of that size is in view. */
static double distance_to_see(const Camera *camera, Vec size, double width, double height) {
    double distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        Vec offset =
            vec(size.x * ((corner & 1) - 0.5), size.y * ((corner >> 1 & 1) - 0.5), size.z * ((corner >> 2) - 0.5));
        double spread = MAX(fabs(vec_dot(offset, camera->right)) / width, fabs(vec_dot(offset, camera->down)) / height);
        distance = MAX(distance, spread * 2 * camera->focal - vec_dot(offset, camera->ahead));
    }
    return distance;
}

void camera_fit(Camera *camera, int dimensions, Vec min, Vec max, Point view_min, Point view_max) {
    if (camera->three_d != (dimensions == 3))
        *camera = (Camera){dimensions == 3, .yaw = FIRST_YAW, .pitch = FIRST_PITCH};
    double width = MAX(view_max.x - view_min.x, 1), height = MAX(view_max.y - view_min.y, 1);
    Vec size = vec_sub(max, min);
    camera->target = vec_add_scaled(min, size, 0.5);
    camera->center = (Point){(view_min.x + view_max.x) / 2, (view_min.y + view_max.y) / 2};
    camera->focal = height * 1.5;
    aim(camera);
    camera->zoom = camera->three_d ? camera->focal / distance_to_see(camera, size, width, height)
                                   : MIN(width / size.x, height / size.y);
    camera->least_zoom = camera->zoom / 4;
    camera->most_zoom = MAX(camera->zoom * 50, 1000);
}

void camera_pan(Camera *camera, Point by) {
    camera->target = camera_place(camera, (Point){camera->center.x - by.x, camera->center.y - by.y});
}

void camera_orbit(Camera *camera, double yaw, double pitch) {
    camera->yaw += yaw;
    camera->pitch = clamp(camera->pitch + pitch, -STEEPEST, STEEPEST);
    aim(camera);
}

void camera_zoom(Camera *camera, double factor, Point anchor) {
    Vec before = camera_place(camera, anchor);
    camera->zoom = clamp(camera->zoom * factor, camera->least_zoom, camera->most_zoom);
    camera->target = vec_add(camera->target, vec_sub(before, camera_place(camera, anchor)));
}

Vec camera_place(const Camera *camera, Point pixel) {
    Vec across = vec_add_scaled(camera->target, camera->right, (pixel.x - camera->center.x) / camera->zoom);
    return vec_add_scaled(across, camera->down, (pixel.y - camera->center.y) / camera->zoom);
}

Vec camera_eye(const Camera *camera) {
    return vec_add_scaled(camera->target, camera->ahead, -camera->focal / camera->zoom);
}

bool camera_clip(const Camera *camera, Vec *from, Vec *to) {
    if (!camera->three_d) return true;
    double near = camera_near(camera) * 1.001;
    double start = camera_project(camera, *from).depth, end = camera_project(camera, *to).depth;
    if (start < near && end < near) return false;
    if (start < near || end < near)
        *(start < near ? from : to) = vec_add_scaled(*from, vec_sub(*to, *from), (near - start) / (end - start));
    return true;
}
